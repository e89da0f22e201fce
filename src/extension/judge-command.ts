import { describeScanPlan, planScans, runScans } from '../api';
import type { ScanPlan, ScanProgress } from '../api/scans';
import type { ChatModel } from '../models/chat-model';
import type { ScannerName } from '../scanners/registry';
import type { RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import type { LogSession } from './log-session';
import { inform, warn, withProgress } from './notify';
import type { Models } from './providers/models';
import { budgetOf, readSettings, withinTimeCap } from './settings';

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
): Promise<void> {
  if (plan.jobs.length === 0) {
    session.useJudge({ kind: 'judge' });
    inform(
      `${judge.name} has read this already. Its stored answers are shown, and nothing was sent.`,
    );
    return;
  }
  const service = await session.service();
  const settings = readSettings();
  const budget = budgetOf(settings);
  const results: ScanProgress[] = [];
  const showCount = (): void =>
    session.setActivity(
      `Read ${results.length} of ${counted(plan.jobs.length, 'run')}; ${budget.describe()}`,
    );
  if (session.judgeChoice.kind === 'offline') session.useJudge({ kind: 'judge' });
  showCount();
  try {
    await withProgress(
      `Asking ${judge.name} at ${destination}`,
      plan.jobs.length,
      (cancel, step) => {
        const work = { concurrency: settings.concurrency, signal: withinTimeCap(cancel, settings) };
        return runScans(service, plan, budget.metered(judge), work, (result) => {
          results.push(result);
          step();
          showCount();
          session.announce('labels', result.ref);
        });
      },
    );
  } finally {
    session.setActivity(undefined);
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
  if (plan.requests > 0) await models.confirm(`${describeScanPlan(plan)}.`);
  await runPlan(session, plan, model, models.destination);
}

export function toggleProbe(session: LogSession): void {
  session.useJudge({ kind: session.judgeChoice.kind === 'judge' ? 'offline' : 'judge' });
}
