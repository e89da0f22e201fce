import * as vscode from 'vscode';
import type { Rewrite } from '../../reroll/arms';
import { cautionsOn } from '../../reroll/rewrite-checks';
import { loggedReply } from '../../reroll/rollout';
import { refOf } from '../../study/refs';
import {
  obstacleTo,
  planReroll,
  rewriteFor,
  type RerollPlan,
} from '../../study/rerolls/reroll-plan';
import { counted } from '../../transcript/text';
import type { Destination } from '../../webview/protocol';
import type { LogSession } from '../log-session';
import type { Keys } from '../models/keys';
import { Models } from '../models/models';
import { answered, inform, warn, withProgress } from '../notify';
import { chooseGolden } from './choose-golden';
import type { Drafts } from './drafts';

async function goldenRewrite(plan: RerollPlan, keys: Keys): Promise<Rewrite> {
  const insert = (): Promise<Rewrite> =>
    rewriteFor(plan, 'golden', undefined, new AbortController().signal);
  if (!Models.hasJudge()) return insert();
  const models = await Models.connect(keys);
  const judge = models.judge();
  const weave = {
    label: `Have ${judge.name} work this into the reply`,
    detail: `One request to ${models.destination}`,
  };
  const items = [weave, { label: 'Insert it word for word', detail: 'Needs no model' }];
  const title = `The passing run told its user ${counted(plan.facts.length, 'thing')} that this run did not`;
  if ((await answered(vscode.window.showQuickPick(items, { title }))) !== weave) return insert();
  return withProgress('Rewriting the reply', 1, (signal) =>
    rewriteFor(plan, 'golden', judge, signal),
  );
}

/** With no passing run to learn from, the draft starts from the review's advice or the logged reply. */
async function draftByHand(
  session: LogSession,
  plan: RerollPlan,
  origin: Destination,
  drafts: Drafts,
  obstacle: string,
): Promise<void> {
  const { explanation } = await (await session.study()).analyse(plan.ref, session.lensOn(plan.ref));
  const advice = explanation?.shouldHaveSaid?.find(({ index }) => index === plan.at);
  await drafts.show(plan, origin, advice?.text ?? loggedReply(plan.source, plan.at) ?? '');
  if (advice)
    inform('This is what the review says the user should have been told. Edit it if you like.');
  else if (plan.source.outcome === 'failed')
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
  const ref = refOf(destination);
  const { versus } = destination;
  const origin: Destination = { ...ref, versus, tab: versus ? 'compare' : 'rollouts' };
  const isSibling = versus && versus.rollout === undefined;
  const golden = isSibling ? refOf(versus) : await chooseGolden(session, ref);
  const at = destination.rollout === undefined ? destination.index : undefined;
  const plan = await planReroll(await session.study(), ref, { probe: session.probe, golden, at });
  const obstacle = obstacleTo(plan, 'golden');
  if (obstacle !== undefined) {
    await draftByHand(session, plan, origin, drafts, obstacle);
    return;
  }
  const { reply, warnings } = await goldenRewrite(plan, keys);
  await drafts.show(plan, origin, reply);
  for (const warning of [...warnings, ...cautionsOn(plan.source, plan.at, reply)]) warn(warning);
}
