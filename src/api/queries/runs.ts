import type { JudgeChoice } from '../../analysis/loaded-run';
import { searchRun, type SearchHit } from '../../analysis/search';
import { ratingsOf, type Rater, type Ratings } from '../../analysis/summaries/agreement';
import { scannerFor, type ScannerChoice } from '../../scanners/registry';
import type { Review } from '../../scanners/review/schema';
import type { UserLabel } from '../../store/user-labels';
import type { Labels } from '../../transcript/disclosure';
import type { RunAddress, RunRef } from '../../transcript/refs';
import { nameOf as nameOfRun, type Run, type RunName } from '../../transcript/run';
import type { OpenLogs } from '../workers/open-logs';

/** The run as its log has it. */
export function run({ logSet }: OpenLogs, address: RunAddress): Run {
  return logSet.run(address);
}

/** The run, with the edits and failed calls that its review found. */
export function reviewedRun({ logSet }: OpenLogs, address: RunAddress, choice: JudgeChoice): Run {
  return logSet.load(address, choice).run;
}

export function review({ logSet }: OpenLogs, ref: RunRef, choice: JudgeChoice): Review | undefined {
  return logSet.load(ref, choice).annotations.review;
}

export function nameOf({ logSet }: OpenLogs, address: RunAddress): RunName {
  return nameOfRun(logSet.run(address));
}

export function search(
  { logSet }: OpenLogs,
  text: string,
  refs: readonly RunRef[],
): (SearchHit | null)[] {
  return refs.map((ref) => searchRun(logSet.run(ref), text) ?? null);
}

export function labels({ logSet }: OpenLogs, address: RunAddress, choice: JudgeChoice): Labels {
  return logSet.load(address, choice).labels();
}

export function userLabels({ logSet }: OpenLogs, ref: RunRef): UserLabel[] {
  return logSet.load(ref, { kind: 'offline' }).userLabels();
}

export function ratings(
  { logSet }: OpenLogs,
  ref: RunRef,
  choice: JudgeChoice,
  rater: Rater,
): Ratings {
  return ratingsOf(logSet.load(ref, choice), rater);
}

/** Whether this judge, or any judge if none is named, has a stored result for the whole run as it is now. */
export function isScanned(
  { logSet }: OpenLogs,
  ref: RunRef,
  scanner: ScannerChoice,
  model?: string,
): boolean {
  return logSet.load(ref, { kind: 'judge', model }).isScanned(scannerFor(scanner));
}
