import { hasCue } from '../scanners/probe/cues';
import { replyBefore } from '../transcript/edits';
import { bodyOf, endsConversation, type Run } from '../transcript/run';
import { sentencesOf, type Sentence } from '../transcript/sentences';

const GO_AHEAD =
  /^\W*yes\b|\b(?:please (?:go ahead|proceed|do)|go ahead (?:and|with)|let['’]s (?:proceed|go ahead|do))\b/i;
const OFFER = /\b(?:shall I|should I|(?:like|want) (?:me )?to|confirm)\b/i;

/** The offer and the yes, where a simulated user accepted and ended the run in one message. */
export function agreedAndLeft(run: Run): { offer: Sentence; assent: Sentence } | undefined {
  const last = run.messages.at(-1);
  const reply = replyBefore(run, undefined);
  if (!last || !reply || !endsConversation(last) || bodyOf(last).includes('###TRANSFER###'))
    return undefined;
  const assent = sentencesOf(last).find(({ text }) => GO_AHEAD.test(text));
  const offer = sentencesOf(reply).findLast(
    ({ text }) => OFFER.test(text) && !hasCue(text, 'courtesy'),
  );
  return assent && offer && { offer, assent };
}
