import { textAt } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { reviewedMistakes } from './reviewed-mistakes';
import { guardsFirstEdit, type Rule } from './rule';

export const contradictedReply: Rule = {
  name: 'contradicted-reply',
  title: 'Said something that a record contradicts',
  description: 'A reply states something that an earlier tool result contradicts.',
  severity: 'warning',
  checkReview: reviewedMistakes('contradicted-reply'),
  check({ run, annotations }) {
    const { beliefs, misstatements } = annotations.claims;
    // If the agent repeats the user's false claim, missing-state-correction reports it, so it is
    // skipped here.
    const echoes = new Set(beliefs.map(({ evidence }) => JSON.stringify(evidence)));
    return misstatements
      .filter(({ evidence }) => !echoes.has(JSON.stringify(evidence)))
      .map(({ claim, evidence, truth }) => ({
        ...claim,
        severity: 'warning',
        message: `The agent said “${excerpt(textAt(run, claim))}”, but the record has ${truth}.`,
        evidence: [{ ...evidence, note: 'The record says otherwise' }],
        firstEdit: guardsFirstEdit(run, claim.index),
        rerollAt: claim.index,
      }));
  },
};
