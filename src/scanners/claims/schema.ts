import * as z from 'zod/v4';
import { place } from '../../store/place';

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

export const claimsResult = z.object({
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
