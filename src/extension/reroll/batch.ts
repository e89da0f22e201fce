import * as vscode from 'vscode';
import { ARM_MEANINGS, type Arm } from '../../reroll/rollout';
import type { RunRef } from '../../study/refs';
import { branchesOf, eligiblePlans, forecast, type Cell } from '../../study/rerolls/batch';
import { obstacleTo, planReroll, type RerollPlan } from '../../study/rerolls/reroll-plan';
import { topUp } from '../../study/rerolls/rerolling';
import { counted } from '../../transcript/text';
import type { LogEditor } from '../log-editor';
import { answered, warn } from '../notify';
import { askForSamples, perform, type Theatre } from './stage';

const BATCH_ARMS: Arm[] = ['golden', 'unchanged', 'verbosity', 'think'];

function describeObstacles(
  [first, ...others]: readonly string[],
  runs: number,
): string | undefined {
  if (first === undefined) return undefined;
  if (runs === 1) return `Not possible, because ${first}.`;
  return `Skips ${others.length + 1} of ${runs} runs, for example where ${first}.`;
}

async function askForArms(plans: readonly RerollPlan[]): Promise<Arm[]> {
  const items = BATCH_ARMS.map((arm) => {
    const obstacles = plans.flatMap((plan) => obstacleTo(plan, arm) ?? []);
    return {
      arm,
      label: arm,
      description: ARM_MEANINGS[arm],
      detail: describeObstacles(obstacles, plans.length),
      picked: obstacles.length < plans.length,
    };
  });
  const options = {
    title: 'Which versions of the reply should be tried?',
    placeHolder: 'Each version (an arm) gets its own rollouts, and is compared with “unchanged”.',
    canPickMany: true as const,
  };
  const chosen = await answered(vscode.window.showQuickPick(items, options));
  return chosen.map(({ arm }) => arm);
}

/** Rerolls one run, or every eligible one, under several arms. */
export async function rerollBatch(
  theatre: Theatre,
  only: RunRef | undefined,
  editor: LogEditor,
): Promise<void> {
  const { session, models, budget, prices } = theatre;
  const study = await session.study();
  const plans = only
    ? [await planReroll(study, only, session.lensOn(only))]
    : await eligiblePlans(study, await session.refs('failed'), session.probe);
  const arms = await askForArms(plans);

  const cells: Cell[] = [];
  for (const plan of plans) {
    const stage = await theatre.stageOf(plan.ref.log, plan.source);
    cells.push(
      ...arms
        .filter((arm) => obstacleTo(plan, arm) === undefined)
        .map((arm) => ({ plan, stage, arm })),
    );
  }
  if (cells.length === 0)
    throw new Error(
      'Nothing was rerolled, because none of the chosen versions can be written here. Choose Reroll in a run to write the reply yourself.',
    );
  const forecastAt = await forecast(study, cells, models.judge().name, prices);
  const samples = await askForSamples(
    theatre,
    `Reroll ${counted(plans.length, 'run')}: ${arms.join(', ')}`,
    (count) => {
      const { spending, power } = forecastAt(count);
      return { spending, detail: power };
    },
  );

  await editor.reveal(session, only && { ...only, tab: 'rollouts' });
  await perform(theatre, cells.length * samples, async (pace, onRollout) => {
    const branches = await branchesOf(cells, budget.metered(models.judge()), pace, warn);
    await topUp(study, branches, samples, pace, onRollout);
  });
}
