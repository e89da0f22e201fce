import { describeEstimateBriefly, planScans, runScans } from '../api';
import type { ScanPlan, ScanProgress } from '../api/scans';
import type { ChatModel } from '../models/chat-model';
import type { ScannerName } from '../scanners/registry';
import type { RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import type { LogSession } from './log-session';
import { inform, warn } from './notify';
import { Consent } from './providers/consent';
import type { Models } from './providers/models';
import { Spending } from './providers/spending';

export function reportScans(model: string, results: readonly ScanProgress[]): void {
  const reasons = results.flatMap((result) => (result.status === 'skipped' ? result.reason : []));
  const done = results.filter((result) => result.status === 'done');
  const dropped = done.reduce((sum, result) => sum + result.dropped, 0);
  const sentences = [`${model} read ${counted(done.length, 'run')}.`];
  if (dropped > 0)
    sentences.push(
      `Untold left out ${dropped} of its points for quoting text that is not in the run.`,
    );
  if (reasons[0] === undefined) inform(sentences.join(' '));
  else
    warn(
      `${sentences.join(' ')} ${counted(reasons.length, 'run')} could not be read: ${reasons[0]}`,
    );
}

/** Carries out a plan that the user has agreed to, and shows each run's results as they arrive. */
export async function runPlan(
  session: LogSession,
  plan: ScanPlan,
  judge: ChatModel,
  destination: string,
  spending: Spending,
): Promise<void> {
  if (plan.jobs.length === 0) {
    session.useJudge({ kind: 'judge' });
    inform(
      `${judge.name} has read this already. Its stored answers are shown, and nothing was sent.`,
    );
    return;
  }
  const service = await session.service();
  const { budget } = spending;
  const results: ScanProgress[] = [];
  const task = {
    title: `Asking ${judge.name} at ${destination} (${describeEstimateBriefly(plan.estimate, budget.limits.prices)})`,
    steps: plan.jobs.length,
    describeProgress: (done: number) => `Read ${done} of ${counted(plan.jobs.length, 'run')}`,
  };
  if (session.judgeChoice.kind === 'offline') session.useJudge({ kind: 'judge' });
  try {
    await spending.run(task, (work, step) =>
      runScans(service, plan, judge, budget, work, (result) => {
        results.push(result);
        step();
        session.announce('labels', result.ref);
      }),
    );
  } finally {
    session.announce('labels');
  }
  reportScans(judge.name, results);
}

/** Has the judge scan those of the runs that it has not scanned yet. */
export async function judge(
  session: LogSession,
  refs: readonly RunRef[],
  scanner: ScannerName,
  models: Models,
): Promise<void> {
  const model = models.judge();
  const plan = await planScans(await session.service(), refs, [scanner], model.name);
  const spending = new Spending(session);
  await new Consent(models.provider, spending.budget).confirm(plan);
  await runPlan(session, plan, model, models.provider.destination, spending);
}

export function toggleProbe(session: LogSession): void {
  session.useJudge({ kind: session.judgeChoice.kind === 'judge' ? 'offline' : 'judge' });
}
