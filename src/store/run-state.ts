import * as z from 'zod/v4';

/**
 * The parts of a run that a stored result depends on. They are stored with the result, to tell
 * later whether it is out of date.
 */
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
  /**
   * The state when the run was first recorded. It is used for results that were stored without a
   * state.
   */
  first: RunState;
}
