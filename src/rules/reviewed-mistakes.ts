import type { Mistake } from '../scanners/review/schema';
import type { Run } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { guardsFirstEdit, type Evidence, type Report, type Rule } from './rule';

function reportOf(run: Run, { site, message, evidence, policy }: Mistake): Report {
  const places: Evidence[] = [];
  if (policy?.site) places.push({ ...policy.site, note: 'The rule' });
  if (evidence) places.push({ ...evidence, note: 'What shows it' });
  return {
    ...site,
    message: policy ? `${message} The prompt says: “${excerpt(policy.text, 300)}”` : message,
    evidence: places,
    firstEdit: guardsFirstEdit(run, site.index),
    rerollAt: site.index,
  };
}

/** A `checkReview` that reports the mistakes which the judge filed under one rule. */
export function reviewedMistakes(rule: Mistake['rule']): Rule['checkReview'] {
  return ({ mistakes }, run) =>
    mistakes?.filter((mistake) => mistake.rule === rule).map((mistake) => reportOf(run, mistake));
}
