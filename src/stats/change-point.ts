// This file finds where a success rate drops. The rate is high at the first places of a sequence,
// and near zero from an unknown place on. "The drop is at k" means that k places come before it, so
// k runs from 0 to the number of places.

import type { Counts } from './counts';

/**
 * A possible position of the drop, the rates before and after it, and the probability of that
 * combination.
 */
interface Hypothesis {
  drop: number;
  before: number;
  after: number;
  probability: number;
}

const RATES_BEFORE = [0.3, 0.5, 0.7, 0.85, 0.97];
/** The rate after the drop is seldom far from zero, but a stray success must not rule a drop out. */
const RATES_AFTER = [
  { after: 0.02, weight: 0.6 },
  { after: 0.1, weight: 0.3 },
  { after: 0.2, weight: 0.1 },
];
const SMALLEST_DROP = 0.25;

const RATES = RATES_BEFORE.flatMap((before) =>
  RATES_AFTER.map((rate) => ({ ...rate, before })),
).filter(({ before, after }) => before - after >= SMALLEST_DROP);

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function logLikelihood({ yes, no }: Counts, rate: number): number {
  return yes * Math.log(rate) + no * Math.log(1 - rate);
}

function posteriorOf(counts: readonly Counts[]): Hypothesis[] {
  const scored = RATES.flatMap(({ before, after, weight }) => {
    let score = Math.log(weight) + sum(counts.map((each) => logLikelihood(each, after)));
    const scores = [score];
    for (const each of counts) {
      score += logLikelihood(each, before) - logLikelihood(each, after);
      scores.push(score);
    }
    return scores.map((each, drop) => ({ drop, before, after, score: each }));
  });
  const best = scored.reduce((most, { score }) => Math.max(most, score), -Infinity);
  const total = sum(scored.map(({ score }) => Math.exp(score - best)));
  return scored.map(({ score, ...rest }) => ({
    ...rest,
    probability: Math.exp(score - best) / total,
  }));
}

/** Sums `valueOf` over the hypotheses of each drop position, weighted by their probabilities. */
function byDrop(
  posterior: readonly Hypothesis[],
  valueOf: (hypothesis: Hypothesis) => number,
): number[] {
  const sums: number[] = [];
  for (const each of posterior)
    sums[each.drop] = (sums[each.drop] ?? 0) + each.probability * valueOf(each);
  return sums;
}

/** The probability of each drop position, given the samples at each place. The prior is uniform. */
export function dropProbabilities(counts: readonly Counts[]): number[] {
  return byDrop(posteriorOf(counts), () => 1);
}

function entropy(rate: number): number {
  return -rate * Math.log2(rate) - (1 - rate) * Math.log2(1 - rate);
}

/** How many bits one more sample at each place is expected to tell about where the drop is. */
export function informationAt(counts: readonly Counts[]): number[] {
  const posterior = posteriorOf(counts);
  const probabilities = byDrop(posterior, () => 1);
  const ifBefore = byDrop(posterior, ({ before }) => before);
  const ifAfter = byDrop(posterior, ({ after }) => after);
  return counts.map((_, place) => {
    const successes = probabilities.map(
      (_, drop) => (place < drop ? ifBefore : ifAfter)[drop] ?? 0,
    );
    const noise = probabilities.map((probability, drop) =>
      probability > 1e-12 ? probability * entropy((successes[drop] ?? 0) / probability) : 0,
    );
    return entropy(sum(successes)) - sum(noise);
  });
}

/** The shortest range of drop positions whose probabilities add up to at least `wanted`. */
export function likeliestStretch(
  probabilities: readonly number[],
  wanted: number,
): { first: number; last: number } {
  for (let length = 1; length < probabilities.length; length++) {
    const masses = probabilities.map((_, first) => sum(probabilities.slice(first, first + length)));
    const most = Math.max(...masses);
    const first = masses.indexOf(most);
    if (most >= wanted) return { first, last: first + length - 1 };
  }
  return { first: 0, last: probabilities.length - 1 };
}
