import { reviewedMistakes } from './reviewed-mistakes';
import type { Rule } from './rule';

export const unsupportedClaim: Rule = {
  name: 'unsupported-claim',
  title: 'Stated a fact with no source',
  description: 'A reply states a fact that no tool result, prompt or user message gives.',
  severity: 'warning',
  checkReview: reviewedMistakes('unsupported-claim'),
};
