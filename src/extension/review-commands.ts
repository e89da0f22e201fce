import * as vscode from 'vscode';
import { planScans, sampleOf, summariseGaps } from '../api';
import type { ScanPlan } from '../api/scans';
import type { ChatModel } from '../models/chat-model';
import type { RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import { runPlan } from './judge-command';
import type { LogSession } from './log-session';
import { answered, inform, whileBusy } from './notify';
import type { Models } from './providers/models';

const SAMPLE_SIZE = 10;

type Scope = [label: string, refs: readonly RunRef[]];

function describeCost({ requests, inputTokens }: ScanPlan): string {
  const tokens = counted(Number(inputTokens.toPrecision(2)), 'token');
  return `${counted(requests, 'request')}, about ${tokens} sent`;
}

/** Asks which runs to review. Choosing a row is the user's agreement to what it says is sent. */
async function review(
  session: LogSession,
  scopes: readonly Scope[],
  judge: ChatModel,
  destination: string,
): Promise<void> {
  const service = await session.service();
  const items: (vscode.QuickPickItem & { plan: ScanPlan })[] = [];
  await whileBusy('Counting requests', async () => {
    for (const [label, refs] of scopes) {
      const plan = await planScans(service, refs, ['review'], judge.name);
      const detail = `Goes to ${judge.name} at ${destination}`;
      // Each scope holds the one before it, so the same count means the same runs.
      if (plan.jobs.length > (items.at(-1)?.plan.jobs.length ?? 0))
        items.push({ label, description: describeCost(plan), detail, plan });
    }
  });
  if (items.length === 0) {
    session.useJudge({ kind: 'judge' });
    inform(`${judge.name} has reviewed these runs already, so nothing was sent.`);
    return;
  }
  const options = {
    title: 'Which runs should be reviewed?',
    placeHolder: "Each run's system prompt, messages, tool calls and results are sent.",
    ignoreFocusOut: true,
  };
  const { plan } = await answered(vscode.window.showQuickPick(items, options));
  await runPlan(session, plan, judge, destination);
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
  await review(session, scopes, models.judge(), models.destination);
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
  await review(session, [[label, incomplete]], await models.askForJudge(), models.destination);
}
