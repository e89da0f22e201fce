import type { Prices } from '../../models/budget';
import type { ChatModel, Usage } from '../../models/chat-model';
import { concurrently, type Pace } from '../../models/concurrently';
import { isLocalFault } from '../../models/model-error';
import type { Rewrite, WrittenArm } from '../../reroll/arms';
import type { Stage } from '../../reroll/roll-out';
import { loggedReply, type Arm } from '../../reroll/rollout';
import { groupBy } from '../../transcript/group-by';
import { counted } from '../../transcript/text';
import type { Probe } from '../dossier';
import type { RunRef } from '../refs';
import type { Study } from '../study';
import { describeEstimate, describePower, expectedUsage } from './estimate';
import { knownRewrite, planReroll, rewriteFor, type RerollPlan } from './reroll-plan';
import { branchOf, usagesLeft, type Branch } from './rerolling';

const UNWOVEN =
  'The golden facts were inserted as quoted, and may clash with the reply. A judge model would weave them in.';

/** One arm of one run, before its reply is written. */
export interface Cell {
  plan: RerollPlan;
  stage: Stage;
  arm: Arm;
  /** The reply, where the user has written it. */
  text?: string | undefined;
}

/** Plans for the failed runs whose first effective edit differs from their golden run's. */
export async function eligiblePlans(
  study: Study,
  failed: readonly RunRef[],
  probe: Probe,
): Promise<RerollPlan[]> {
  const plans: RerollPlan[] = [];
  for (const ref of failed) {
    const hasSpoken = (await study.run(ref)).messages.some(({ role }) => role === 'assistant');
    if (hasSpoken && (await study.goldens(ref)).length > 0)
      plans.push(await planReroll(study, ref, { probe }));
  }
  const eligible = plans.filter((plan) => plan.eligible);
  if (eligible.length === 0)
    throw new Error('No failed run has a passing run of its task with another first edit.');
  return eligible;
}

function isWritten(arm: Arm): arm is WrittenArm {
  return arm !== 'custom' && arm !== 'unchanged';
}

function branchWith({ plan, stage, arm, text }: Cell, rewrite?: Rewrite): Branch {
  const reply = arm === 'unchanged' ? loggedReply(plan.source, plan.at) : (rewrite?.reply ?? text);
  const branch = branchOf(plan, stage, arm, reply);
  return { ...branch, warnings: [...(rewrite?.warnings ?? []), ...branch.warnings] };
}

/** A cell's branch, unless the judge has yet to write its reply. */
function knownBranch(cell: Cell, judge: string | undefined): Branch | undefined {
  if (!isWritten(cell.arm)) return branchWith(cell);
  const rewrite = knownRewrite(cell.plan, cell.arm, judge);
  return rewrite && branchWith(cell, rewrite);
}

/** For a number of samples, what is left to spend on the cells, and what that could show. */
export async function forecast(
  study: Study,
  cells: readonly Cell[],
  judge: string | undefined,
  prices: Prices | undefined,
): Promise<(samples: number) => { spending: string; power: string }> {
  const branches = cells.map((cell) => knownBranch(cell, judge));
  const leftOfKnown = await usagesLeft(
    study,
    branches.filter((branch) => branch !== undefined),
  );
  const unwritten = cells
    .filter((_, position) => !branches[position])
    .map(({ plan, stage }) => expectedUsage(plan.source, plan.at, stage));
  const rewriting = unwritten.length > 0 ? `, after ${counted(unwritten.length, 'rewrite')}` : '';
  const plans = [...new Set(cells.map(({ plan }) => plan))];
  const tasks = groupBy(plans, ({ ref, source }) => `${source.task ?? ref.run} ${ref.log}`).size;
  return (samples) => {
    const ofUnwritten = unwritten.flatMap((usage) => new Array<Usage>(samples).fill(usage));
    return {
      spending: describeEstimate([...leftOfKnown(samples), ...ofUnwritten], prices) + rewriting,
      power: describePower(plans.length * samples, tasks),
    };
  };
}

async function branchFor(
  cell: Cell,
  judge: ChatModel | undefined,
  signal: AbortSignal,
): Promise<Branch> {
  const { plan, arm } = cell;
  if (!isWritten(arm)) return branchWith(cell);
  const rewrite = await rewriteFor(plan, arm, judge, signal);
  return branchWith(
    cell,
    !judge && arm === 'golden' ? { ...rewrite, warnings: [UNWOVEN] } : rewrite,
  );
}

/** Writes each cell's reply. A cell whose rewrite the judge fails on is reported and left out. */
export async function branchesOf(
  cells: readonly Cell[],
  judge: ChatModel | undefined,
  pace: Pace,
  onFailure: (message: string) => void,
): Promise<Branch[]> {
  const branches = new Map<Cell, Branch>();
  await concurrently(cells, pace, async (cell, signal) => {
    try {
      branches.set(cell, await branchFor(cell, judge, signal));
    } catch (error) {
      if (!isLocalFault(error)) throw error;
      onFailure(`Run ${cell.plan.ref.run} has no ${cell.arm} arm: ${error.message}`);
    }
  });
  return cells.flatMap((cell) => branches.get(cell) ?? []);
}
