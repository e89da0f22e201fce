import type { Run } from '../../transcript/run';
import type { Analysis } from '../desk';
import type { Digest } from '../figures/digest';
import type { RunRef } from '../refs';

/** One run, as the report's tables and charts know it. */
export type Row = RunRef & Digest;

/** All that the report quotes of one run. */
export interface RunDetails {
  run: Run;
  analysis: Analysis;
}

export type DetailsOf = (ref: RunRef) => Promise<RunDetails>;
