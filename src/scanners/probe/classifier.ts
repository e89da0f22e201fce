import { CATEGORIES, type Disclosure } from '../../transcript/disclosure';
import type { Feature, ReplyFeatures } from './features';

/** One logistic regression for each category. Lists of numbers follow the order of `CATEGORIES`. */
export interface Classifier {
  /**
   * A reply has a category if the probability of any of its sentences is above that category's
   * threshold.
   */
  thresholds: number[];
  weights: ReadonlyMap<string, number[]>;
}

/** Once a reply has a category, its other sentences need only this share of the threshold. */
const COMPANION_SHARE = 0.6;
const NO_SCORES = CATEGORIES.map(() => 0);

export function logistic(score: number): number {
  return 1 / (1 + Math.exp(-score));
}

function scoresOf(
  features: readonly Feature[],
  { weights }: Classifier,
  base: readonly number[],
): number[] {
  const scores = base.slice();
  for (const feature of features) {
    // This is the probe's innermost loop, so it avoids destructuring and callbacks, which are slow.
    const row = feature[1] === 0 ? undefined : weights.get(feature[0]);
    if (!row) continue;
    for (let category = 0; category < row.length; category++)
      scores[category] = (scores[category] ?? 0) + (row[category] ?? 0) * feature[1];
  }
  return scores;
}

/** For each category, the chance that each sentence carries it. */
export function chancesOf(reply: ReplyFeatures, classifier: Classifier): number[][] {
  const base = scoresOf(reply.shared, classifier, NO_SCORES);
  const scores = reply.sentences.map(({ features }) => scoresOf(features, classifier, base));
  return CATEGORIES.map((_, category) => scores.map((each) => logistic(each[category] ?? 0)));
}

export function classify(reply: ReplyFeatures, classifier: Classifier): Disclosure[] {
  const chances = chancesOf(reply, classifier);
  const disclosures: Disclosure[] = [];
  CATEGORIES.forEach((category, position) => {
    const threshold = classifier.thresholds[position] ?? 1;
    const ofCategory = chances[position] ?? [];
    if (!ofCategory.some((chance) => chance > threshold)) return;
    reply.sentences.forEach(({ sentence: { index, start, end, text } }, sentence) => {
      if ((ofCategory[sentence] ?? 0) > threshold * COMPANION_SHARE)
        disclosures.push({ category, index, start, end, quote: text });
    });
  });
  return disclosures.sort((a, b) => a.start - b.start);
}
