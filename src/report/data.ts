import type { Analysis } from '../analysis/analyse';
import type { LogInfo } from '../analysis/summaries/log-summary';
import type { RunSummary } from '../analysis/summaries/run-summary';
import type { ExperimentResult } from '../reroll/experiment-results';
import type { RolloutRecord } from '../reroll/results';
import type { RunRef } from '../transcript/refs';
import type { Run } from '../transcript/run';

/** One run, as the report's tables and charts know it. */
export type Row = RunRef & RunSummary;

/** All that the report quotes of one run. */
export interface RunDetails {
  run: Run;
  analysis: Analysis;
  /** Mask a text before cutting it, because part of a value may not be recognised. */
  mask: (text: string) => string;
}

export type DetailsOf = (ref: RunRef) => Promise<RunDetails>;

/** All that a report is made from. */
export interface ReportData {
  logs: (LogInfo & { path: string })[];
  rows: Row[];
  rollouts: RolloutRecord[];
  outOfDateRollouts: number;
  experiments: ExperimentResult[];
  /** This is called only for the runs that are quoted, so that a large log is never held whole. */
  detailsOf: DetailsOf;
}
