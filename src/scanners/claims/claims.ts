import * as z from 'zod/v4';
import { place } from '../../store/place';
import { parseStructure } from '../../transcript/json';
import { recordsIn } from '../../transcript/records';
import { bodyOf, type Message } from '../../transcript/run';
import type { OfflineScanner } from '../scanner';
import { beliefsOf } from './beliefs';
import { isEnglish } from './english';
import { fieldsIn } from './fields';
import { misstatementsOf } from './misstatements';

/** Something that was said, and that a tool result contradicts. */
const falseClaim = z.object({
  claim: place,
  evidence: place,
  /** What the record says, in a few words. */
  truth: z.string(),
});

const belief = falseClaim.extend({
  /** The first reply, after both the claim and the record, that gives the true fact. */
  correction: place.optional(),
  /** Undelivered text in which the agent wrote the true fact. */
  unsent: place.optional(),
  /** The first reply that repeats the false claim. */
  echo: place.optional(),
});

const claimsResult = z.object({
  /** The user's false claims. */
  beliefs: z.array(belief),
  /** The agent's false claims. */
  misstatements: z.array(falseClaim),
  /**
   * The indexes of lookup results that are only prose, so that claims cannot be compared with them.
   */
  unreadResults: z.array(z.number()),
});

export type Claims = z.infer<typeof claimsResult>;
export type FalseClaim = z.infer<typeof falseClaim>;
export type Belief = z.infer<typeof belief>;

/**
 * Text of five words or more counts as prose. Shorter text is an acknowledgement, an id or a bare
 * value.
 */
const PROSE = /^\s*(?:\S{1,200}\s+){4}\S/;

function holdsOnlyProse(message: Message): boolean {
  const call = message.answers;
  if (call?.by !== 'assistant' || call.result?.rejected) return false;
  if (call.kind !== 'read' && (call.kind !== 'other' || !call.kindIsGuess)) return false;
  const [record, another] = recordsIn(message);
  if (!record) return PROSE.test(bodyOf(message)) && parseStructure(bodyOf(message)) === undefined;
  // Prose is often wrapped, as in `{"result": "..."}`.
  if (another || Object.keys(record.value).length > 2) return false;
  const facts = fieldsIn(message).filter(({ key }) => !/^(?:ok|success|status|type)$/i.test(key));
  return (
    facts.length > 0 && facts.every(({ value }) => typeof value === 'string' && PROSE.test(value))
  );
}

/** Compares the values that the user and the agent state with those in the tools' results. */
export const claimsScanner: OfflineScanner<Claims> = {
  id: 'claims',
  version: 3,
  schema: claimsResult,
  scan(run) {
    if (!isEnglish(run)) return { skipped: 'The quick check reads English only.' };
    const unreadResults = run.messages.filter(holdsOnlyProse).map(({ index }) => index);
    return {
      result: { beliefs: beliefsOf(run), misstatements: misstatementsOf(run), unreadResults },
    };
  },
};
