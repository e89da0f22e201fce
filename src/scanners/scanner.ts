import type * as z from 'zod/v4';
import type { Question } from '../models/ask-for-json';
import type { Run } from '../transcript/run';

/** What a scanner found, or why it did not read the run. */
export type Scan<Result> =
  | {
      result: Result;
      /** How many of the judge's items were left out, because their quotes are not in the run. */
      dropped?: number;
    }
  | { skipped: string };

/** The model that a scanner may ask. Its answers come from an endpoint, a batch file or the store. */
export interface Judge {
  /** Rejects with a `ModelError`, or with `AwaitingBatch`. */
  ask<Answer>(question: Question<Answer>): Promise<Answer>;
}

/** Analyses a run, and returns what it found with the exact place of each item. */
export interface Scanner<Result = object> {
  /** The id also names the folder in which the scanner's results are stored. */
  id: string;
  /** Raise this with any change to what it asks or finds, so that runs are scanned again. */
  version: number;
  schema: z.ZodType<Result>;
  /** The user's question, which tells apart the scanners that share an id. */
  question?: string;
  scan(run: Run, judge: Judge): Scan<Result> | Promise<Scan<Result>>;
}

/**
 * A scanner that needs no model. It is cheap enough to run each time a log is opened, so its
 * results are not stored.
 */
export interface OfflineScanner<Result> extends Scanner<Result> {
  scan(run: Run): Scan<Result>;
}

/** The question has gone into a batch file, and its answer has not come back yet. */
export class AwaitingBatch extends Error {}

/**
 * Runs the steps in order. If one is waiting for a batch, the rest still run, so that all of their
 * questions go into one batch file.
 */
export async function inTurn<Result>(steps: readonly (() => Promise<Result>)[]): Promise<Result[]> {
  const results: Result[] = [];
  for (const step of steps) {
    try {
      results.push(await step());
    } catch (error) {
      if (!(error instanceof AwaitingBatch)) throw error;
    }
  }
  if (results.length < steps.length) throw new AwaitingBatch();
  return results;
}
