import * as vscode from 'vscode';
import {
  describeEstimateBriefly,
  draftGoldenReply,
  findRerollPoint,
  loggedReply,
  obstacleTo,
  proposeGoldenReply,
} from '../../api';
import type { Rewrite } from '../../reroll/rewrite';
import type { RerollPoint } from '../../reroll/start-point';
import { refOf } from '../../transcript/refs';
import { counted } from '../../transcript/text';
import type { Destination } from '../../webview/protocol';
import type { LogSession } from '../log-session';
import { answered, inform, warn } from '../notify';
import { Consent } from '../providers/consent';
import type { Keys } from '../providers/keys';
import { Models } from '../providers/models';
import { Spending } from '../providers/spending';
import { chooseGolden } from './choose-golden';
import type { DraftStart } from './draft-files';
import type { Drafts } from './drafts';

async function goldenRewrite(
  session: LogSession,
  point: RerollPoint,
  keys: Keys,
): Promise<Rewrite> {
  const insert = (): Promise<Rewrite> =>
    draftGoldenReply(point, undefined, new AbortController().signal);
  if (!Models.hasJudge()) return insert();
  const models = await Models.connect(keys);
  const judge = models.judge();
  const spending = new Spending(session);
  const { budget } = spending;
  const proposal = await proposeGoldenReply(await session.service(), point, judge.name);
  const byJudge = {
    label: `Have ${judge.name} work this into the reply`,
    description: describeEstimateBriefly(proposal.estimate, budget.limits.prices),
    detail: `Sends the reply, the user's last message and these facts to ${models.provider.destination}`,
  };
  const items = [byJudge, { label: 'Insert it word for word', detail: 'Needs no model' }];
  const title = `The passing run told its user ${counted(point.facts.length, 'thing')} that this run did not`;
  if ((await answered(vscode.window.showQuickPick(items, { title }))) !== byJudge) return insert();

  await new Consent(models.provider, budget).confirm(proposal);
  const task = {
    title: `Asking ${judge.name}`,
    steps: 1,
    describeProgress: () => 'Rewriting the reply',
  };
  return spending.run(task, ({ signal }) => draftGoldenReply(point, { judge, budget }, signal));
}

/** With no passing run to learn from, the draft starts from the review's advice or the logged reply. */
async function draftByHand(
  point: RerollPoint,
  start: DraftStart,
  drafts: Drafts,
  obstacle: string,
): Promise<void> {
  const { advice } = point;
  await drafts.show(start, point.source, advice ?? loggedReply(point.source, point.at) ?? '');
  if (advice)
    inform('This is what the review says the user should have been told. Edit it if you like.');
  else if (point.source.outcome === 'failed')
    inform(`Write the new reply yourself, because ${obstacle}.`);
  else inform('Write what the agent should have said, then choose Run Reroll.');
}

/** The first half of a reroll: works the golden run's information into the reply, and shows the diff. */
export async function prepareReroll(
  session: LogSession,
  destination: Destination,
  drafts: Drafts,
  keys: Keys,
): Promise<void> {
  const run = await session.track(destination);
  const { versus } = destination;
  const isSibling = versus && versus.rollout === undefined;
  const golden = isSibling ? refOf(versus) : await chooseGolden(session, refOf(run));
  const ref = await session.locate(run);
  const at = destination.rollout === undefined ? destination.index : undefined;
  const point = await findRerollPoint(await session.service(), ref, {
    judgeChoice: session.judgeChoice,
    golden,
    at,
  });
  const start: DraftStart = {
    run,
    at: point.at,
    golden: point.golden && (await session.track(point.golden)),
    tab: versus ? 'compare' : 'rollouts',
  };
  const obstacle = obstacleTo(point, 'golden');
  if (obstacle !== undefined) {
    await draftByHand(point, start, drafts, obstacle);
    return;
  }
  const { reply, warnings } = await goldenRewrite(session, point, keys);
  await drafts.show(start, point.source, reply);
  for (const warning of warnings) warn(warning);
}
