import type { Analysis, AnalysisOptions, CheckedRun } from '../analysis/analyse';
import type { RunEntry } from '../analysis/summaries/log-summary';
import type { RunSummary } from '../analysis/summaries/run-summary';
import { summariseTools, type ToolSummary } from '../analysis/summaries/tools';
import { chunksOf, paired } from '../transcript/lists';
import type { RunRef } from '../transcript/refs';
import type { LogService } from './service';
import type { AnalysisRequest } from './workers/open-logs';
import { allPages, PAGE } from './workers/paging';

/**
 * Gives the options for analysing each run. The editor remembers a golden run for each, and the
 * command line uses the same options for all.
 */
export type OptionsFor = (ref: RunRef) => AnalysisOptions;

/** A page this large usually includes all of a task's trials, and still fits in memory. */
const RUNS_AT_ONCE = 10_000;

async function* inPages<Result>(
  query: (requests: AnalysisRequest[]) => Promise<Result[]>,
  refs: readonly RunRef[],
  optionsFor: OptionsFor,
  pageSize: number,
): AsyncGenerator<[RunRef, Result]> {
  for (const page of chunksOf(refs, pageSize))
    yield* paired(page, await query(page.map((ref) => ({ ref, options: optionsFor(ref) }))));
}

export function entriesOf(service: LogService, log: string): Promise<RunEntry[]> {
  return allPages((from) => service.entries(log, from));
}

/** Gives each run's findings, and what could not be checked in it. */
export function check(
  service: LogService,
  refs: readonly RunRef[],
  optionsFor: OptionsFor,
): AsyncGenerator<[RunRef, CheckedRun]> {
  return inPages(service.checks, refs, optionsFor, RUNS_AT_ONCE);
}

/** As `check`, with an explanation for each run that went wrong. */
export function explain(
  service: LogService,
  refs: readonly RunRef[],
  optionsFor: OptionsFor,
): AsyncGenerator<[RunRef, Analysis]> {
  return inPages(service.analyses, refs, optionsFor, RUNS_AT_ONCE);
}

/** Gives what lists and charts need of each run. */
export async function summarise(
  service: LogService,
  refs: readonly RunRef[],
  optionsFor: OptionsFor,
): Promise<(RunRef & RunSummary)[]> {
  const rows: (RunRef & RunSummary)[] = [];
  for await (const [ref, summary] of inPages(service.summaries, refs, optionsFor, PAGE))
    rows.push({ ...ref, ...summary });
  return rows;
}

/** Each tool that the runs call, with its kind and where that comes from. */
export async function listTools(
  service: LogService,
  refs: readonly RunRef[],
): Promise<ToolSummary[]> {
  return summariseTools(await summarise(service, refs, () => ({ judgeChoice: { kind: 'judge' } })));
}
