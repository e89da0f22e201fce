import type { Counts } from './counts';

export const SIGNIFICANCE = 0.05;

/** Rounding must not leave out a table that is exactly as likely as the observed one. */
const TOLERANCE = 1e-9;

function logChoose(total: number, chosen: number): number {
  let sum = 0;
  for (let step = 1; step <= chosen; step++) sum += Math.log((total - chosen + step) / step);
  return sum;
}

/** Fisher's exact test, two-sided: how often chance would split the yeses at least this unevenly. */
export function fisherP(first: Counts, second: Counts): number {
  const [firstSize, secondSize] = [first.yes + first.no, second.yes + second.no];
  const yeses = first.yes + second.yes;
  const allSplits = logChoose(firstSize + secondSize, yeses);
  const chanceOf = (inFirst: number): number =>
    Math.exp(logChoose(firstSize, inFirst) + logChoose(secondSize, yeses - inFirst) - allSplits);

  const limit = chanceOf(first.yes) * (1 + TOLERANCE);
  const most = Math.min(firstSize, yeses);
  let p = 0;
  for (let inFirst = Math.max(0, yeses - secondSize); inFirst <= most; inFirst++) {
    const chance = chanceOf(inFirst);
    if (chance <= limit) p += chance;
  }
  return Math.min(1, p);
}
