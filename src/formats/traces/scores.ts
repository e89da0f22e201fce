import type { JsonObject } from '../../transcript/json';
import type { Outcome } from '../../transcript/run';
import { asText, firstOf, outcomeOf, reward } from '../fields';

/** A trace may be scored for anything, such as toxicity. Only these names say whether it passed. */
const VERDICT_NAME = /^(?:reward|(?:task[-_ ])?success|pass(?:ed)?|correct(?:ness)?|resolved)$/i;

export function outcomeOfScores(scores: readonly JsonObject[]): Outcome {
  const verdicts = scores
    .filter(({ name }) => VERDICT_NAME.test(asText(name)))
    .toSorted((a, b) => asText(a.timestamp).localeCompare(asText(b.timestamp)))
    .map((score) => reward.safeParse(firstOf(score, ['value', 'score'])).data);
  // A judge's 0.8 is neither a pass nor a failure.
  return outcomeOf(verdicts.findLast((value) => value === 0 || value === 1));
}
