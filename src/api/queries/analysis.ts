import type { Analysis, AnalysisOptions, CheckedRun } from '../../analysis/analyse';
import type { Comparison } from '../../analysis/comparison';
import type { GoldenChoice } from '../../analysis/goldens';
import type { JudgeChoice } from '../../analysis/loaded-run';
import type { RunSummary } from '../../analysis/summaries/run-summary';
import { missingInformation, type MissingFact } from '../../compare/missing-information';
import type { RunAddress, RunRef } from '../../transcript/refs';
import type { AnalysisRequest, OpenLogs } from '../workers/open-logs';

export async function goldens(logs: OpenLogs, ref: RunRef): Promise<GoldenChoice[]> {
  return logs.logSet.goldens(ref, await logs.passingSiblings(ref));
}

export async function analyse(
  logs: OpenLogs,
  address: RunAddress,
  options: AnalysisOptions,
): Promise<Analysis> {
  // Only a failed run needs its siblings, and so has to wait until its log is indexed.
  const isFailed = logs.logSet.run(address).outcome === 'failed';
  const candidates = isFailed ? await logs.passingSiblings(address) : [];
  return logs.workOn(address, (logSet) => logSet.analyse({ ref: address, options, candidates }));
}

export function checks(
  logs: OpenLogs,
  requests: readonly AnalysisRequest[],
): Promise<CheckedRun[]> {
  return logs.analyseEach(requests, (logSet, batch) => logSet.checks(batch));
}

export function analyses(
  logs: OpenLogs,
  requests: readonly AnalysisRequest[],
): Promise<Analysis[]> {
  return logs.analyseEach(requests, (logSet, batch) => logSet.analyses(batch));
}

export function summaries(
  logs: OpenLogs,
  requests: readonly AnalysisRequest[],
): Promise<RunSummary[]> {
  return logs.analyseEach(requests, (logSet, batch) => logSet.summaries(batch));
}

export function compare(
  logs: OpenLogs,
  left: RunAddress,
  right: RunAddress,
  choice: JudgeChoice,
): Promise<Comparison> {
  return logs.workOn(left, (logSet) => logSet.compare(left, right, choice));
}

/** What the golden run told its user, and this run had not by the end of message `at`. */
export function missingFacts(
  { logSet }: OpenLogs,
  ref: RunRef,
  at: number,
  golden: RunRef,
  choice: JudgeChoice,
): MissingFact[] {
  return missingInformation(logSet.load(ref, choice), at + 1, logSet.load(golden, choice));
}
