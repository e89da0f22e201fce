import { describeEstimateBriefly, planScans, runScans } from '../api';
import type { ScanPlan, ScanProgress, WantedScan } from '../api/scans';
import type { ChatModel } from '../models/chat-model';
import type { ScannerName } from '../scanners/registry';
import { distinctRefs, type RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import type { LogSession } from './log-session';
import { inform, warn, whileBusy } from './notify';
import { Consent, type Choice } from './providers/consent';
import type { Models } from './providers/models';
import { Spending } from './providers/spending';

export const SAMPLE_SIZE = 10;

export type Scope = [label: string, refs: readonly RunRef[]];

export function reportScans(model: string, results: readonly ScanProgress[]): void {
  const reasons = results.flatMap((result) => (result.status === 'skipped' ? result.reason : []));
  const done = results.filter((result) => result.status === 'done');
  const dropped = done.reduce((sum, result) => sum + result.dropped, 0);
  const sentences = [
    `${model} read ${counted(distinctRefs(done.map(({ ref }) => ref)).length, 'run')}.`,
  ];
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
async function runPlan(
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
  // With several checks a run is read more than once, so progress is counted in answers.
  const isOneEach = distinctRefs(plan.jobs.map(({ ref }) => ref)).length === plan.jobs.length;
  const total = counted(plan.jobs.length, isOneEach ? 'run' : 'answer');
  const task = {
    title: `Asking ${judge.name} at ${destination} (${describeEstimateBriefly(plan.estimate, budget.limits.prices)})`,
    steps: plan.jobs.length,
    describeProgress: (done: number) => `Read ${done} of ${total}`,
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

/**
 * Asks the user to pick a scope, and scans it. `scopes` must be ordered from smallest to largest.
 */
export async function chooseAndScan(
  session: LogSession,
  { scan, scopes, title }: { scan: WantedScan; scopes: readonly Scope[]; title: string },
  model: ChatModel,
  { provider }: Models,
): Promise<void> {
  const service = await session.service();
  const spending = new Spending(session);
  const choices: Choice<ScanPlan>[] = [];
  await whileBusy('Counting requests', async () => {
    for (const [label, refs] of scopes) {
      const plan = await planScans(service, refs, [scan], model.name);
      const description = describeEstimateBriefly(plan.estimate, spending.budget.limits.prices);
      // A scope that is no larger than the one before it is not worth offering.
      if (plan.jobs.length > (choices.at(-1)?.value.jobs.length ?? 0))
        choices.push({ label, description, value: plan, proposal: plan });
    }
  });
  if (choices.length === 0) {
    session.useJudge({ kind: 'judge' });
    const done = scan === 'review' ? 'reviewed' : 'answered for';
    inform(`${model.name} has ${done} these runs already, so nothing was sent.`);
    return;
  }
  const plan = await new Consent(provider, spending.budget).choose(choices, {
    title,
    notes: ["Each run's system prompt, messages, tool calls and tool results are sent."],
  });
  await runPlan(session, plan, model, provider.destination, spending);
}

export function toggleProbe(session: LogSession): void {
  session.useJudge({ kind: session.judgeChoice.kind === 'judge' ? 'offline' : 'judge' });
}
