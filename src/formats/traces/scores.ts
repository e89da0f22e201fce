import type { Json } from '../../transcript/json';
import { asText, outcomeOf, reward } from '../fields';
import type { RunDraft } from '../format';
import { named } from '../not-understood';

export interface Score {
  name: string;
  /** A number, a boolean or a label. */
  value: Json | undefined;
  /** In milliseconds. */
  time: number;
}

/** A trace may be scored for anything, such as toxicity. Only these names say whether it passed. */
const VERDICT_NAME = /^(?:reward|(?:task[-_ ])?success|pass(?:ed)?|correct(?:ness)?|resolved)$/i;
const PASS_LABEL = /^(?:true|yes|pass(?:ed)?|correct|success|resolved)$/i;
const FAIL_LABEL = /^(?:false|no|fail(?:ed|ure)?|incorrect|unresolved)$/i;

export function isVerdictName(name: string): boolean {
  return VERDICT_NAME.test(name);
}

function verdictOf({ name, value }: Score): number | undefined {
  if (!isVerdictName(name)) return undefined;
  if (PASS_LABEL.test(asText(value))) return 1;
  if (FAIL_LABEL.test(asText(value))) return 0;
  const number = reward.safeParse(value).data;
  // A judge's 0.8 is neither a pass nor a failure.
  return number === 0 || number === 1 ? number : undefined;
}

/** The latest verdict grades the run. With none, its scores are named, to say why it is ungraded. */
export function withScores(run: RunDraft, scores: readonly Score[]): RunDraft {
  const verdicts = scores.toSorted((a, b) => a.time - b.time).map(verdictOf);
  const verdict = verdicts.findLast((value) => value !== undefined);
  const unused = verdict === undefined ? scores : [];
  return {
    ...run,
    outcome: outcomeOf(verdict),
    notUnderstood: [
      ...(run.notUnderstood ?? []),
      ...unused.map(({ name }) => `${named('score', name)}, which is no pass or failure`),
    ],
  };
}
