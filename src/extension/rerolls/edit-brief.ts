import * as vscode from 'vscode';
import { deriveBrief, describeEstimateBriefly, findBrief, proposeBrief } from '../../api';
import type { RunRef } from '../../transcript/refs';
import { runTitle } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import type { LogSession } from '../log-session';
import { answered, warn } from '../notify';
import { Consent } from '../providers/consent';
import type { Keys } from '../providers/keys';
import { Models } from '../providers/models';
import { Spending } from '../providers/spending';
import { BRIEF_SCHEME } from '../text/brief-files';
import { uriAbout } from '../text/run-uri';
import type { TrackedRun } from '../tracked-run';

async function offerToDerive(session: LogSession, run: TrackedRun, keys: Keys): Promise<void> {
  const models = await Models.connect(keys);
  const judge = models.judge();
  const ref = await session.locate(run);
  const proposal = await proposeBrief(await session.service(), ref, judge.name);
  if (!proposal) return;
  const spending = new Spending(session);
  const { budget } = spending;
  const byJudge = {
    label: `Have ${judge.name} write one`,
    description: describeEstimateBriefly(proposal.estimate, budget.limits.prices),
    detail: `Sends what the user and the agent said to ${models.provider.destination}`,
  };
  const items = [byJudge, { label: "Start from the user's messages", detail: 'Needs no model' }];
  const title = 'This run has no brief for the simulated user';
  if ((await answered(vscode.window.showQuickPick(items, { title }))) !== byJudge) return;

  await new Consent(models.provider, budget).confirm(proposal);
  const task = {
    title: `Asking ${judge.name}`,
    steps: 1,
    describeProgress: () => 'Writing a brief',
  };
  const { source } = await spending.run(task, async ({ signal }) =>
    deriveBrief(await session.service(), await session.locate(run), { judge, budget }, signal),
  );
  if (source === 'messages')
    warn("The judge's answer could not be used, so this brief is made of the user's messages.");
}

/** Opens a run's brief in a text editor, since an input box holds only one line. */
export async function editBrief(session: LogSession, ref: RunRef, keys: Keys): Promise<void> {
  const service = await session.service();
  const [run, name, { source }] = await Promise.all([
    session.track(ref),
    service.nameOf(ref),
    findBrief(service, ref),
  ]);
  if (source === 'messages' && Models.hasJudge()) await offerToDerive(session, run, keys);
  const uri = uriAbout(run, BRIEF_SCHEME, `${excerpt(runTitle(name))}.untold-brief`);
  await vscode.window.showTextDocument(uri, { preview: false });
}
