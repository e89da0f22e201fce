import * as z from 'zod/v4';
import type { OfflineScanner } from '../scanner';
import { place } from '../schemas';
import { falseStatements } from './false-statements';
import { beliefsOf } from './find-beliefs';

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
  /** The indexes of the lookups' results that hold facts, but none in a form that could be compared. */
  unreadResults: z.array(z.number()),
});

export type Claims = z.infer<typeof claimsResult>;
export type Belief = z.infer<typeof belief>;

/** Compares the values that the user and the agent state with those in the tools' results. */
export const claimsScanner: OfflineScanner<Claims> = {
  id: 'claims',
  version: 1,
  schema: claimsResult,
  scan(run) {
    const beliefs = beliefsOf(run).filter(({ matters, echo }) => matters || echo);
    return { result: { beliefs, misstatements: falseStatements(run), unreadResults: [] } };
  },
};
