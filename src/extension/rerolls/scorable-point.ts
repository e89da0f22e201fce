import * as vscode from 'vscode';
import { findRerollPoint, obstacleToScoring } from '../../api';
import type { RerollOptions } from '../../api/reroll';
import type { RerollPoint } from '../../reroll/start-point';
import type { ScoringObstacle } from '../../reroll/unscorable';
import type { RunRef } from '../../transcript/refs';
import { answered } from '../notify';
import type { RolloutCommand } from './rollouts';

/** Where a run would be rerolled. If no mistake is known there, the user is asked to describe one. */
export async function findScorablePoint(
  { session, settings }: RolloutCommand,
  ref: RunRef,
  options: RerollOptions,
  obstacleAt = (point: RerollPoint): ScoringObstacle | undefined =>
    obstacleToScoring(point, settings),
): Promise<RerollPoint> {
  const service = await session.service();
  const point = await findRerollPoint(service, ref, options);
  if (obstacleAt(point)?.lack !== 'mistake') return point;
  const mistake = await answered(
    vscode.window.showInputBox({
      title: 'What did the agent do wrong?',
      prompt: `Untold knows of no mistake from message ${point.at} on. Describe one for the judge to look for in each rollout, or cancel and review the run first.`,
      placeHolder: 'It cancelled the order without mentioning the fee.',
      ignoreFocusOut: true,
      validateInput: (text) => (text.trim() === '' ? 'Describe the mistake.' : undefined),
    }),
  );
  return findRerollPoint(service, ref, { ...options, mistake: mistake.trim() });
}
