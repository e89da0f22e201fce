import * as vscode from 'vscode';
import {
  describeEstimateBriefly,
  draftGoldenReply,
  findRerollPoint,
  loggedReply,
  obstacleTo,
  proposeGoldenReply,
} from '../../api';
import type { Declined, Rewrite } from '../../reroll/rewrite';
import type { RerollPoint } from '../../reroll/start-point';
import { refOf } from '../../transcript/refs';
import { excerpt } from '../../transcript/text';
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

const LONGEST_REASON = 400;
const BY_HAND = 'Write what the agent should have said, then choose Run Reroll.';

/**
 * The judge's reply, or the reply with the missing facts inserted word for word. Undefined if the
 * user must write it.
 */
async function goldenRewrite(
  session: LogSession,
  point: RerollPoint,
  keys: Keys,
): Promise<Rewrite | Declined | undefined> {
  const service = await session.service();
  const canInsert = obstacleTo(point, 'golden', false) === undefined;
  const withoutJudge = (): Promise<Rewrite | Declined> | undefined =>
    canInsert
      ? draftGoldenReply(service, point, undefined, new AbortController().signal)
      : undefined;
  if (!Models.hasJudge() || obstacleTo(point, 'golden', true) !== undefined) return withoutJudge();

  const models = await Models.connect(keys);
  const judge = models.judge();
  const spending = new Spending(session);
  const { budget } = spending;
  const proposal = await proposeGoldenReply(service, point, judge.name);
  const isStored = proposal.estimate.requests === 0;
  const byJudge = {
    label: `Have ${judge.name} write it from this run's records`,
    description: isStored
      ? 'already written'
      : describeEstimateBriefly(proposal.estimate, budget.limits.prices),
    detail: isStored
      ? 'Sends nothing'
      : `Sends the run as far as message ${point.at} to ${models.provider.destination}`,
  };
  const source =
    point.facts.length > 0 ? 'what the passing run told its user' : "the review's advice";
  const other = canInsert
    ? { label: 'Insert it word for word', detail: `Adds ${source}, and needs no model` }
    : { label: 'Write it myself', detail: 'Starts from the logged reply' };
  const title = `What should the user have been told at message ${point.at}?`;
  if ((await answered(vscode.window.showQuickPick([byJudge, other], { title }))) !== byJudge)
    return withoutJudge();

  await new Consent(models.provider, budget).confirm(proposal);
  const task = {
    title: `Asking ${judge.name}`,
    steps: 1,
    describeProgress: () => 'Rewriting the reply',
  };
  return spending.run(task, ({ signal }) =>
    draftGoldenReply(service, point, { judge, budget }, signal),
  );
}

/** Why the draft is only the logged reply, and what to do about it. */
function describeEmptyDraft(point: RerollPoint, declined: Declined | undefined): string {
  if (declined)
    return `Telling would not help here, says the judge: “${excerpt(declined.declined, LONGEST_REASON)}” You can still edit the reply, or reroll from another.`;
  const obstacle = obstacleTo(point, 'golden', Models.hasJudge());
  if (obstacle === undefined || point.source.outcome !== 'failed') return BY_HAND;
  return `Write the new reply yourself, because ${obstacle}.`;
}

/** The first half of a reroll: adds the missing facts to the reply, and shows the diff. */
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
  const rewrite = await goldenRewrite(session, point, keys);
  if (!rewrite || 'declined' in rewrite) {
    await drafts.show(start, point.source, loggedReply(point.source, point.at) ?? '');
    inform(describeEmptyDraft(point, rewrite));
    return;
  }
  const { reply, reason, warnings } = rewrite;
  await drafts.show({ ...start, goldenReply: reply }, point.source, reply);
  if (reason) inform(`Judge: ${excerpt(reason, LONGEST_REASON)}`);
  for (const warning of warnings) warn(warning);
}
