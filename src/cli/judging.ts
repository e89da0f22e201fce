import { Budget } from '../models/budget';
import type { ScannerName } from '../scanners/registry';
import type { Probe } from '../study/dossier';
import type { RunRef } from '../study/refs';
import { readBatch, writeBatch } from '../study/scanning/batches';
import {
  describeScanPlan,
  planScans,
  runScans,
  scansLeft,
  type ScanJob,
  type ScanPlan,
  type ScanProgress,
} from '../study/scanning/scans';
import type { Study } from '../study/study';
import { counted, messageOf } from '../transcript/text';
import { confirmRequests, modelNamed, paced } from './models';
import type { AnalysisOptions, BatchOptions } from './options';
import { fail, note } from './output';

/** Which stored answers a command goes by. */
export function probeOf({ offline, judgeModel }: Partial<AnalysisOptions>): Probe {
  return offline ? { kind: 'offline' } : { kind: 'judge', model: judgeModel };
}

function reportProgress(progress: ScanProgress, count: string): void {
  const where = `${count}${progress.ref.log} run ${progress.ref.run}`;
  if (progress.status === 'skipped') fail(`${where}: ${progress.reason}`);
  if (progress.status !== 'done') return;
  const dropped = `; ${counted(progress.dropped, 'item')} left out for a quote that is not in the run`;
  note(`${where}: done${progress.dropped > 0 ? dropped : ''}`);
}

async function scanAtEndpoint(
  study: Study,
  plan: ScanPlan,
  options: AnalysisOptions,
  budget: Budget,
): Promise<void> {
  if (plan.jobs.length === 0) return;
  if (plan.requests > 0 && !(await confirmRequests(describeScanPlan(plan), options))) return;
  const judge = budget.metered(await modelNamed(plan.model));
  let done = 0;
  await paced(options, (pace) =>
    runScans(study, plan, judge, pace, (progress) =>
      reportProgress(progress, `[${++done}/${plan.jobs.length}] `),
    ),
  );
  if (plan.requests > 0) note(`The judge used ${budget.describe()}.`);
}

/** Has the judge, if one is named, do the scans that it has not done yet. */
export async function judgeIfAsked(
  study: Study,
  refs: readonly RunRef[],
  scanners: readonly ScannerName[],
  options: AnalysisOptions,
  budget = new Budget({}),
): Promise<Probe> {
  const model = options.judgeModel;
  if (model !== undefined)
    await scanAtEndpoint(study, await planScans(study, refs, scanners, model), options, budget);
  return probeOf(options);
}

async function readAnswers(
  study: Study,
  jobs: readonly ScanJob[],
  model: string,
  path: string,
  logs: readonly string[],
): Promise<void> {
  const { progress, unmatched, problems } = await readBatch(study, jobs, model, path, logs).catch(
    (cause: unknown) => {
      throw new Error(`${path}: ${messageOf(cause)}`, { cause });
    },
  );
  for (const problem of problems) fail(`${path}: ${problem}`);
  for (const each of progress) {
    if (each.status === 'skipped') fail(`${each.ref.log} run ${each.ref.run}: ${each.reason}`);
  }
  const done = progress.filter(({ status }) => status === 'done').length;
  note(`Stored the answers for ${counted(done, 'run')}; ${jobs.length - done} still to answer.`);
  if (unmatched > 0) {
    fail(
      `${counted(unmatched, 'answer')} in ${path} matched no request. Give the same logs, --judge-model, --run and --sample as when the batch was written.`,
    );
  }
}

async function writeRequests(
  study: Study,
  jobs: readonly ScanJob[],
  model: string,
  path: string,
): Promise<void> {
  const { requests, inputTokens, leftOver } = await writeBatch(study, jobs, model, path);
  if (requests === 0) {
    note(`No request is left to answer, so ${path} is empty.`);
    return;
  }
  note(
    `Wrote ${counted(requests, 'request')} to ${path}, about ${counted(Number(inputTokens.toPrecision(2)), 'token')}. Nothing was sent. The file holds text from the log.`,
  );
  if (leftOver > 0)
    note(
      `${counted(leftOver, 'request')} did not fit. Read this batch's answers, then write another.`,
    );
}

/** Does the scans that are left, through batch files if the options name any, else at the endpoint. */
export async function scanRuns(
  study: Study,
  refs: readonly RunRef[],
  scanner: ScannerName,
  options: BatchOptions,
): Promise<void> {
  const { judgeModel: model, readBatch: input, writeBatch: output } = options;
  if (input === undefined && output === undefined) {
    await judgeIfAsked(study, refs, [scanner], options);
    return;
  }
  if (model === undefined) throw new Error("A batch needs the judge's name. Give --judge-model.");
  const logs = [...new Set(refs.map(({ log }) => log))];
  const jobsLeft = (): Promise<ScanJob[]> => scansLeft(study, refs, [scanner], model);
  if (input !== undefined) await readAnswers(study, await jobsLeft(), model, input, logs);
  if (output !== undefined) await writeRequests(study, await jobsLeft(), model, output);
}
