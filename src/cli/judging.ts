import type { JudgeChoice } from '../analysis/loaded-run';
import { describeEstimate, planScans, readBatch, runScans, scansLeft, writeBatch } from '../api';
import type { ScanJob, ScanProgress, WantedScan } from '../api/scans';
import type { LogService } from '../api/service';
import type { RunRef } from '../transcript/refs';
import { counted, messageOf } from '../transcript/text';
import { budgetOf, cancellable, confirmProposal, DryRunEnded, providerOf } from './models';
import type { BatchOptions, JudgeOptions } from './options';
import { fail, note } from './output';

/** Which stored answers a command uses. */
export function judgeChoiceOf({ offline, judgeModel }: Partial<JudgeOptions>): JudgeChoice {
  return offline ? { kind: 'offline' } : { kind: 'judge', model: judgeModel };
}

/**
 * Uses the named judge's reviews if it has any for these runs, and otherwise any judge's. The judge
 * that scores rollouts need not be the one that reviewed.
 */
export async function reviewChoiceOf(
  service: LogService,
  refs: readonly RunRef[],
  options: JudgeOptions,
): Promise<JudgeChoice> {
  const chosen = judgeChoiceOf(options);
  if (chosen.kind === 'offline') return chosen;
  for (const ref of refs) {
    if (await service.isScanned(ref, 'review', chosen.model)) return chosen;
  }
  return { kind: 'judge' };
}

function reportProgress(progress: ScanProgress, count: string): void {
  const where = `${count}${progress.ref.log} run ${progress.ref.run}`;
  if (progress.status === 'skipped') fail(`${where}: ${progress.reason}`);
  if (progress.status !== 'done') return;
  const dropped = `; ${counted(progress.dropped, 'item')} left out for a quote that is not in the run`;
  note(`${where}: done${progress.dropped > 0 ? dropped : ''}`);
}

/** Has the judge, if one is named, do the scans that it has not done yet. A dry run only describes them. */
export async function scanAtEndpoint(
  service: LogService,
  refs: readonly RunRef[],
  scanners: readonly WantedScan[],
  options: JudgeOptions,
  onScan?: () => void,
): Promise<void> {
  if (options.judgeModel === undefined) return;
  const budget = budgetOf(options);
  const plan = await planScans(service, refs, scanners, options.judgeModel);
  if (plan.estimate.requests > 0) await confirmProposal(plan, options);
  else if (options.dryRun) note(`${plan.model} has no run left to read.`);
  if (options.dryRun || plan.jobs.length === 0) return;

  const judge = (await providerOf(options)).model(plan.model);
  let done = 0;
  await cancellable(options, (work) =>
    runScans(service, plan, judge, budget, work, (progress) => {
      reportProgress(progress, `[${++done}/${plan.jobs.length}] `);
      onScan?.();
    }),
  );
}

/**
 * Like `scanAtEndpoint`, for a command that then shows results. On a dry run it throws
 * `DryRunEnded`.
 */
export async function judgeIfAsked(
  service: LogService,
  refs: readonly RunRef[],
  scanners: readonly WantedScan[],
  options: JudgeOptions,
): Promise<JudgeChoice> {
  await scanAtEndpoint(service, refs, scanners, options);
  if (!options.dryRun) return judgeChoiceOf(options);
  if (options.judgeModel === undefined) note('Without --judge-model, this command sends nothing.');
  throw new DryRunEnded();
}

async function readAnswers(
  service: LogService,
  jobs: readonly ScanJob[],
  model: string,
  path: string,
  logs: readonly string[],
): Promise<void> {
  const { progress, unmatched, problems } = await readBatch(service, jobs, model, path, logs).catch(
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
      `${counted(unmatched, 'answer')} in ${path} matched no request. Give the same logs, config, --judge-model, --run, --sample and --no-mask as when the batch was written.`,
    );
  }
}

async function writeRequests(
  service: LogService,
  jobs: readonly ScanJob[],
  model: string,
  path: string,
  options: JudgeOptions,
): Promise<void> {
  const { estimate, contents, leftOver } = await writeBatch(service, jobs, model, path);
  if (estimate.requests === 0) {
    note(`No request is left to answer, so ${path} is empty.`);
    return;
  }
  note(
    `Wrote ${counted(estimate.requests, 'request')} to ${path}. Nothing was sent. The file holds text from the log.`,
  );
  const cost = `Answering it takes ${describeEstimate(estimate, budgetOf(options).limits.prices)}.`;
  for (const line of [cost, ...contents]) note(`  ${line}`);
  if (leftOver > 0)
    note(
      `${counted(leftOver, 'request')} did not fit. Read this batch's answers, then write another.`,
    );
}

/** Does the scans that are left, through batch files if the options name any, else at the endpoint. */
export async function scanRuns(
  service: LogService,
  refs: readonly RunRef[],
  scanner: WantedScan,
  options: BatchOptions,
  onScan?: () => void,
): Promise<void> {
  const { judgeModel: model, readBatch: input, writeBatch: output } = options;
  if (options.dryRun || (input === undefined && output === undefined)) {
    await scanAtEndpoint(service, refs, [scanner], options, onScan);
    if (options.showRequest) throw new DryRunEnded();
    return;
  }
  if (model === undefined) throw new Error("A batch needs the judge's name. Give --judge-model.");
  const logs = [...new Set(refs.map(({ log }) => log))];
  const jobsLeft = (): Promise<ScanJob[]> => scansLeft(service, refs, [scanner], model);
  if (input !== undefined) await readAnswers(service, await jobsLeft(), model, input, logs);
  if (output !== undefined) await writeRequests(service, await jobsLeft(), model, output, options);
}
