import { describeEstimateBriefly, planScans, sampleOf, summariseGaps } from '../api';
import type { ScanPlan } from '../api/scans';
import type { ChatModel } from '../models/chat-model';
import type { RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import { runPlan } from './judge-command';
import type { LogSession } from './log-session';
import { inform, whileBusy } from './notify';
import { Consent, type Choice } from './providers/consent';
import type { Models } from './providers/models';
import { Spending } from './providers/spending';

const SAMPLE_SIZE = 10;

type Scope = [label: string, refs: readonly RunRef[]];

/** Asks which runs to review, and reviews them. */
async function review(
  session: LogSession,
  scopes: readonly Scope[],
  judge: ChatModel,
  { provider }: Models,
): Promise<void> {
  const service = await session.service();
  const spending = new Spending(session);
  const choices: Choice<ScanPlan>[] = [];
  await whileBusy('Counting requests', async () => {
    for (const [label, refs] of scopes) {
      const plan = await planScans(service, refs, ['review'], judge.name);
      const description = describeEstimateBriefly(plan.estimate, spending.budget.limits.prices);
      // Each scope holds the one before it, so the same count means the same runs.
      if (plan.jobs.length > (choices.at(-1)?.value.jobs.length ?? 0))
        choices.push({ label, description, value: plan, proposal: plan });
    }
  });
  if (choices.length === 0) {
    session.useJudge({ kind: 'judge' });
    inform(`${judge.name} has reviewed these runs already, so nothing was sent.`);
    return;
  }
  const plan = await new Consent(provider, spending.budget).choose(choices, {
    title: 'Which runs should be reviewed?',
    notes: ["Each run's system prompt, messages, tool calls and tool results are sent."],
  });
  await runPlan(session, plan, judge, provider.destination, spending);
}

export async function reviewLog(session: LogSession, models: Models): Promise<void> {
  const [service, all] = await Promise.all([session.service(), session.refs()]);
  const left: RunRef[] = [];
  for (const ref of all) if (!(await service.isScanned(ref, 'review'))) left.push(ref);

  const scopes: Scope[] = [];
  if (left.length > SAMPLE_SIZE)
    scopes.push([`A sample of ${SAMPLE_SIZE} runs`, sampleOf(left, SAMPLE_SIZE)]);
  if (left.length < all.length)
    scopes.push([`The ${counted(left.length, 'run')} not yet reviewed`, left]);
  scopes.push([all.length === 1 ? 'The one run' : `All ${counted(all.length, 'run')}`, all]);
  await review(session, scopes, models.judge(), models);
}

/** Reviews the runs whose review failed, came in parts or misquoted, with a model that the user picks. */
export async function reviewAgain(session: LogSession, models: Models): Promise<void> {
  const incomplete = (await session.refs()).filter((ref) => {
    const gaps = summariseGaps([session.summaries.get(ref)?.notChecked ?? []]);
    return gaps.some(({ remedy }) => remedy === 'other-model');
  });
  if (incomplete.length === 0) {
    inform('No review of this log is incomplete, so there is nothing to try again.');
    return;
  }
  const label = `The ${counted(incomplete.length, 'run')} with an incomplete review`;
  await review(session, [[label, incomplete]], await models.askForJudge(), models);
}
