import * as z from 'zod/v4';

/** What a stored result depends on. It is stored with the result, to tell later whether that still holds. */
export const runState = z.object({
  /** A hash of the conversation's texts and calls. */
  conversation: z.string(),
  /** How many texts and calls there are. */
  length: z.number(),
  /** The log's own grade, whatever the user has marked. */
  outcome: z.string(),
  /** A hash of what the grader looks for. */
  expected: z.string().optional(),
});

export type RunState = z.infer<typeof runState>;

export interface RunStates {
  now: RunState;
  /** The state when the run was first recorded. It stands in where a result has none of its own. */
  first: RunState;
}
