import * as vscode from 'vscode';
import { ARM_MEANINGS, findBatchPoints, obstacleTo, planReroll, runRollouts } from '../../api';
import type { Arm } from '../../reroll/rollout';
import type { RerollPoint } from '../../reroll/start-point';
import type { RunRef } from '../../transcript/refs';
import { counted } from '../../transcript/text';
import { answered } from '../notify';
import { askForSamples, playWithProgress, type RolloutCommand } from './rollouts';
import { findScorablePoint } from './scorable-point';

const BATCH_ARMS: Arm[] = ['golden', 'unchanged', 'verbosity', 'think', 'fresh'];

function describeObstacles(
  [first, ...others]: readonly string[],
  runs: number,
): string | undefined {
  if (first === undefined) return undefined;
  if (runs === 1) return `Not possible, because ${first}.`;
  return `Skips ${others.length + 1} of ${runs} runs, for example where ${first}.`;
}

async function askForArms(points: readonly RerollPoint[], hasJudge: boolean): Promise<Arm[]> {
  const items = BATCH_ARMS.map((arm) => {
    const obstacles = points.flatMap((point) => obstacleTo(point, arm, hasJudge) ?? []);
    return {
      arm,
      label: arm,
      description: ARM_MEANINGS[arm],
      detail: describeObstacles(obstacles, points.length),
      picked: arm !== 'fresh' && obstacles.length < points.length,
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
  command: RolloutCommand,
  only: RunRef | undefined,
): Promise<void> {
  const { session, editor, settings } = command;
  const service = await session.service();
  const hasJudge = settings.judge !== undefined;
  const points = only
    ? [await findScorablePoint(command, only, session.optionsFor(only))]
    : await findBatchPoints(
        service,
        { failed: await session.refs('failed'), ungraded: await session.refs('ungraded') },
        { failed: session.judgeChoice, ungraded: session.judgeChoice },
        hasJudge,
      );
  const arms = await askForArms(points, hasJudge);
  const plan = await planReroll(
    service,
    points,
    arms.map((arm) => ({ arm })),
    settings,
  );
  if (plan.arms.length === 0)
    throw new Error(
      'Nothing was rerolled, because none of the chosen versions can be written here. Choose Reroll in a run to write the reply yourself.',
    );
  const samples = await askForSamples(
    command,
    `Reroll ${counted(points.length, 'run')}: ${arms.join(', ')}`,
    plan,
  );

  await editor.reveal(session, only && { ...only, tab: 'rollouts' });
  await playWithProgress(command, plan.arms.length * samples, (work, listener) =>
    runRollouts(plan, samples, work, listener),
  );
}
