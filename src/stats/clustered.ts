import jStat from 'jstat';
import { wilsonInterval } from './wilson';

// Trials of one task are alike, so every interval here counts tasks, not trials, as independent.

export type Interval = [low: number, high: number];

/** One task's share of a mean: the sum of its values, and how many they are. */
export interface Cluster {
  sum: number;
  count: number;
}

export interface Difference {
  estimate: number;
  interval: Interval;
  /** The two-sided p-value of a permutation test that flips the sign of each task's sum. */
  p: number;
  tasks: number;
  isClear: boolean;
}

const POWER_Z = 0.841621;
const MOST_FLIPS = 2 ** 13;

function total(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** Student's t for a 95% interval. */
export function criticalT(freedom: number): number {
  return freedom < 1 ? Infinity : jStat.studentt.inv(0.975, freedom);
}

function meanOf(clusters: readonly Cluster[]): { mean: number; variance: number; count: number } {
  const count = total(clusters.map((cluster) => cluster.count));
  const mean = total(clusters.map((cluster) => cluster.sum)) / count;
  const squares = total(clusters.map((cluster) => (cluster.sum - mean * cluster.count) ** 2));
  return {
    mean,
    count,
    variance: (clusters.length / (clusters.length - 1)) * (squares / count ** 2),
  };
}

/**
 * A 95% Wilson interval for a rate. It uses the effective sample size, which is smaller when a
 * task's trials agree.
 */
export function rateInterval(clusters: readonly Cluster[]): Interval {
  if (clusters.length < 2) return [0, 1];
  const { mean, variance, count } = meanOf(clusters);
  // At a rate of 0 or 1, the correlation within a task cannot be estimated, so each task counts as
  // one observation.
  const spread = mean * (1 - mean);
  const size = spread === 0 ? clusters.length : Math.min(count, spread / variance);
  return wilsonInterval(mean, size, criticalT(clusters.length - 1));
}

/**
 * The p-value is exact if at most 13 tasks differ. With more, it comes from a seeded sample of sign
 * flips.
 */
function signFlipP(sums: readonly number[]): number {
  const differing = sums.filter((sum) => Math.abs(sum) > 1e-9);
  const isExact = 2 ** differing.length <= MOST_FLIPS;
  const flips = isExact ? 2 ** differing.length : MOST_FLIPS;
  let seed = 1;
  const coin = (): boolean => (seed = (seed * 48271) % 2147483647) > 2 ** 30;
  const observed = Math.abs(total(differing)) - 1e-9;
  let asExtreme = 0;
  for (let flip = 0; flip < flips; flip++) {
    const flipped = differing.map((sum, task) =>
      (isExact ? (flip >> task) & 1 : flip > 0 && coin()) ? -sum : sum,
    );
    if (Math.abs(total(flipped)) >= observed) asExtreme++;
  }
  return asExtreme / flips;
}

/** The mean of paired differences, each between -1 and 1. */
export function pairedDifference(clusters: readonly Cluster[]): Difference {
  const { mean, count } = meanOf(clusters);
  // Adding two imaginary tasks, one better and one worse, keeps the interval wide when a few real
  // tasks happen to agree.
  const size = count / clusters.length / 2;
  const { variance } = meanOf([
    ...clusters,
    { sum: size, count: size },
    { sum: -size, count: size },
  ]);
  const half = criticalT(clusters.length - 1) * Math.sqrt(variance);
  const interval: Interval = [Math.max(-1, mean - half), Math.min(1, mean + half)];
  const p = signFlipP(clusters.map(({ sum }) => sum));
  return {
    estimate: mean,
    interval,
    p,
    tasks: clusters.length,
    isClear: p < 0.05 && (interval[0] > 0 || interval[1] < 0),
  };
}

export function clustersOf<Item>(
  items: readonly Item[],
  taskOf: (item: Item) => string,
  valueOf: (item: Item) => number,
): Cluster[] {
  const clusters = new Map<string, Cluster>();
  for (const item of items) {
    const { sum = 0, count = 0 } = clusters.get(taskOf(item)) ?? {};
    clusters.set(taskOf(item), { sum: sum + valueOf(item), count: count + 1 });
  }
  return [...clusters.values()];
}

/** What a plan assumes: the control's rate, and the correlation between trials of one task. */
export const ASSUMED = { controlRate: 0.1, correlation: 0.3 };

/**
 * The smallest gain over the control that an experiment would detect with 80% power, or null if
 * there is none.
 */
export function smallestDetectable(rolloutsPerArm: number, tasks: number): number | null {
  const { controlRate, correlation } = ASSUMED;
  // Flipping the signs of fewer than six tasks cannot give p < 0.05.
  if (tasks < 6) return null;
  const size = rolloutsPerArm / (1 + (rolloutsPerArm / tasks - 1) * correlation);
  for (let points = 1; points <= 100 * (1 - controlRate); points++) {
    const rate = controlRate + points / 100;
    const error = Math.sqrt((controlRate * (1 - controlRate) + rate * (1 - rate)) / size);
    if (points / 100 >= (criticalT(tasks - 1) + POWER_Z) * error) return points / 100;
  }
  return null;
}
