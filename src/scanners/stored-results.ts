import * as z from 'zod/v4';
import { runState } from '../store/run-state';
import type { Collection } from '../store/store';
import { memoize } from '../transcript/memoize';
import type { Scanner } from './scanner';

/** Who gave a stored result and when. `promptVersion` is the scanner's version. */
export const stamp = z.object({
  judge: z.string(),
  promptVersion: z.number(),
  createdAt: z.string(),
  dropped: z.number(),
  /** The run as the judge read it. */
  runState: runState.optional(),
  question: z.string().optional(),
});
export type Stamp = z.infer<typeof stamp>;

// The schema is memoized, because it is slow to build and is needed for every run.
const stamped = memoize((schema: z.ZodType): z.ZodType => z.intersection(schema, stamp));

export function resultsOfScanner<Result>({
  id,
  schema,
}: Pick<Scanner<Result>, 'id' | 'schema'>): Collection<Result & Stamp> {
  return { name: id, schema: stamped(schema) as z.ZodType<Result & Stamp> };
}

/** Why a judge gave no result for a run. The run is tried again the next time. */
export const SKIPPED_SCANS = {
  name: 'skipped-scans',
  schema: z.object({
    scanner: z.string(),
    question: z.string().optional(),
    judge: z.string(),
    createdAt: z.string(),
    reason: z.string(),
  }),
};

/**
 * Stores each answer as it arrives, so that an interrupted scan of several requests resumes without
 * paying again.
 */
export const JUDGE_ANSWERS = {
  name: 'judge-answers',
  schema: z.object({
    request: z.string(),
    answer: z.unknown().optional(),
    /** Set where a batch service refused the request as too long. */
    isTooLong: z.literal(true).optional(),
  }),
};
