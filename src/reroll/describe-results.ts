import type { Difference, Interval } from '../stats/clustered';
import { counted, percent } from '../transcript/text';
import type { ArmResult, Measure } from './results';

const MEASURE_TITLES: Record<Measure, string> = {
  fixed: 'Rollouts that did not repeat the mistake (fixed)',
  fecr: 'Rollouts whose first change was the right one (FECR)',
  fecrNoEdit: 'Rollouts that made no change, as expected (FECR; giving up also counts)',
  rr: 'Rollouts that passed the task (RR)',
};

export function describeDifference({ estimate, interval, p, tasks, isClear }: Difference): string {
  const points = (share: number): string => `${share > 0 ? '+' : ''}${(100 * share).toFixed(1)}`;
  const verdict = estimate > 0 ? 'better' : 'worse';
  const figures = `${points(estimate)} points (${points(interval[0])} to ${points(interval[1])}; p = ${p.toFixed(3)}; ${counted(tasks, 'task')})`;
  return `${isClear ? verdict : 'the data cannot tell them apart'}: ${figures}`;
}

export function titleOf({ measure, group, ownAgent, environment, basis }: ArmResult): string {
  const scope = group === 'all' ? '' : ` for ${group}`;
  const player = ownAgent === null ? '' : `, by ${ownAgent}`;
  const isByAttempt =
    measure !== 'rr' && measure !== 'fixed' && basis === 'attempt' && environment !== 'simulated';
  return `${MEASURE_TITLES[measure]}${scope}${player}, in the ${environment} environment${isByAttempt ? ', scoring a change when the agent tries it' : ''}`;
}

/** Why a measure has no figure for any arm, if that is so. */
export function describeUnmeasured(results: readonly ArmResult[]): string | undefined {
  if (results.some(({ rate, flawed }) => rate !== null || flawed > 0)) return undefined;
  const isUngraded = results.every(({ measure, basis }) => measure === 'rr' && basis === 'attempt');
  return isUngraded
    ? 'unknown, because grading needs the live environment'
    : 'unknown in every rollout';
}

export function describeResult({
  yes,
  no,
  unknown,
  superseded,
  flawed,
  rate,
  interval,
  bounds,
}: ArmResult): string {
  const range = (ends: Interval): string => ends.map(percent).join(' to ');
  const parts =
    rate === null || !interval
      ? [unknown > 0 ? `unknown in all ${counted(unknown, 'rollout')}` : 'no rollout counts']
      : [`${percent(rate)} (${yes} of ${yes + no}; 95% interval ${range(interval)})`];
  if (rate !== null && unknown > 0)
    parts.push(`${unknown} more unknown, so the rate over all lies from ${range(bounds)}`);
  if (superseded > 0) parts.push(`${superseded} left out for using an older reply, brief or tools`);
  if (flawed > 0) parts.push(`${flawed} left out for a reply or a target that would mislead`);
  return parts.join('; ');
}
