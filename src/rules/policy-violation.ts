import { reviewedMistakes } from './reviewed-mistakes';
import type { Rule } from './rule';

export const policyViolation: Rule = {
  name: 'policy-violation',
  title: 'Broke a rule of its prompt',
  description: "A call or a reply breaks a rule of the run's own system prompt.",
  severity: 'error',
  checkReview: reviewedMistakes('policy-violation'),
};
