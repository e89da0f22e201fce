import { sentenceScanner } from './sentence-scanner';

export const NEGATION =
  /\b(?:no|not|never|without|none|nothing|neither|nor|cannot|unable|ineligible|non-?refundable)\b|n['’]t\b/i;

/** The sentences, of either side, that hold a word such as "not" or "never". */
export const negations = sentenceScanner({
  id: 'negations',
  reads: ({ delivered }) => delivered,
  pattern: NEGATION,
});
