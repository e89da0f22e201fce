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

async function askForArms(plans: readonly RerollPlan[]): Promise<Arm[]> {
  const items = BATCH_ARMS.map((arm) => {
    const fitting = plans.filter((plan) => obstacleTo(plan, arm) === undefined).length;
    return {
      arm,
      label: arm,
      description: `${ARM_MEANINGS[arm]}; fits ${fitting} of ${counted(plans.length, 'run')}`,
      picked: fitting > 0,
    };
  });
  const chosen = await answered(
    vscode.window.showQuickPick(items, { title: 'Arms', canPickMany: true }),
  );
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
  if (cells.length === 0) throw new Error('None of those arms fits.');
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
