import type { StartPoint } from './start-point';

/** Why rollouts cannot be scored, and what the user must supply. Each front end says how. */
export interface ScoringObstacle {
  lack: 'judge' | 'mistake';
  reason: string;
}

/** Why rollouts from here cannot be scored as fixed or not, or undefined if they can. */
export function whyNotFixable(
  { ref, at, mistake }: StartPoint,
  hasJudge: boolean,
): ScoringObstacle | undefined {
  if (!mistake)
    return {
      lack: 'mistake',
      reason: `Run ${ref.run} has no known mistake at or after message ${at} to score rollouts against.`,
    };
  if (mistake.kind === 'edit' || hasJudge) return undefined;
  return {
    lack: 'judge',
    reason: `Only a judge model can tell whether a rollout of run ${ref.run} repeats its mistake.`,
  };
}

/** Whether the benchmark's grade or a target edit would still say something about a rollout. */
export function hasOtherScore(
  { target, mistake, eligible }: StartPoint,
  canGrade: boolean,
): boolean {
  // If only a judge can see the mistake, the target edit is not scored, since a right edit would
  // look like a fix.
  return canGrade || eligible || (target !== undefined && !mistake);
}
