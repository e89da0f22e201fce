import * as z from 'zod/v4';
import { place } from '../../store/place';
import { bodyOf, isUserTurn, type Message, type Run } from '../../transcript/run';
import { sentencesOf } from '../../transcript/sentences';
import { placeOf } from '../../transcript/span';
import { lastReplyBefore } from '../../transcript/turns';
import type { OfflineScanner } from '../scanner';

const OFFER =
  /\b(?:shall I|should I|(?:like|want) me to|(?:like|want|wish) to (?:proceed|go ahead|continue)|confirm)\b/i;
const SMALL_TALK = /\b(?:anything else|further (?:help|assist)|feel free|thank|glad)/i;
const HANDOFF = /\b(?:transfer (?:you|the call)|human|escalate|specialist|supervisor)\b/i;
const GO_AHEAD =
  /\b(?:please (?:go ahead|proceed|do)|go ahead (?:and|with)|let['’]s (?:proceed|go ahead|do))\b(?! not)/i;
const YES = /^\W*yes\b/i;
const FAREWELL =
  /\b(?:that(?:['’]s| is| will be|['’]ll be) (?:all|everything|it)|nothing else|all set|(?:good)?bye|have a \w+ day)\b/i;
const POSTPONEMENT = /\b(?:I['’]ll|I will|later|before)\b/i;

const agreement = z.object({ offer: place, assent: place, isHandoff: z.boolean() });

export type Agreement = z.infer<typeof agreement>;

function agreementIn(run: Run, turn: Message): Agreement | undefined {
  const reply = lastReplyBefore(run, turn.index);
  const offer =
    reply && sentencesOf(reply).findLast(({ text }) => OFFER.test(text) && !SMALL_TALK.test(text));
  if (!offer) return undefined;
  // A bare "yes" is not enough if the offer had two alternatives, or if the user also says goodbye.
  const isYesEnough =
    !/,\s+or\b|\bor (?:would|do|shall|should|is)\b/i.test(offer.text) &&
    !FAREWELL.test(bodyOf(turn));
  const assent = sentencesOf(turn).find(
    ({ text }) =>
      GO_AHEAD.test(text) || (isYesEnough && YES.test(text) && !POSTPONEMENT.test(text)),
  );
  const isHandoff = HANDOFF.test(offer.text) || HANDOFF.test(bodyOf(turn));
  return assent && { offer: placeOf(offer), assent: placeOf(assent), isHandoff };
}

/**
 * Finds the agent's offer to act and the user's yes, if that yes is the last message of the run.
 */
export const finalAgreement: OfflineScanner<Agreement | undefined> = {
  id: 'final-agreement',
  version: 1,
  schema: agreement.optional(),
  scan(run) {
    const last = run.messages.at(-1);
    return { result: last && isUserTurn(last) ? agreementIn(run, last) : undefined };
  },
};
