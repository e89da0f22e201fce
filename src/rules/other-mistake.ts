import { openingOf } from '../transcript/site';
import { isUncorrected } from './missing-state-correction';
import { guardsFirstEdit, type Rule } from './rule';

export const otherMistake: Rule = {
  name: 'other-mistake',
  title: 'Went wrong in another way',
  description:
    'The reviewing model says that a run with no grade went wrong, in a way that no other rule covers.',
  severity: 'warning',
  checkReview({ explanation, beliefs = [], mistakes = [] }, run) {
    const isCovered = mistakes.length > 0 || beliefs.some(isUncorrected);
    const [first, ...others] = explanation?.suspects ?? [];
    if (run.outcome !== 'ungraded' || isCovered || !explanation || !first) return [];
    return [
      {
        ...openingOf(run, first.index),
        message: explanation.headline,
        evidence: others.map(({ index, reason }) => ({ ...openingOf(run, index), note: reason })),
        firstEdit: guardsFirstEdit(run, first.index),
        rerollAt: run.messages[first.index]?.role === 'assistant' ? first.index : undefined,
      },
    ];
  },
};
