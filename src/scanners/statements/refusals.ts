import { isReply } from '../../transcript/run';
import { sentenceScanner } from './sentence-scanner';

/** The sentences in which the agent says that something cannot be done. */
export const refusals = sentenceScanner({
  id: 'refusals',
  reads: isReply,
  pattern:
    /\b(?:cannot|can['’]t|unable to|not (?:able|allowed|permitted|possible|eligible)|isn['’]t (?:possible|allowed|eligible)|ineligible|non-?refundable|does(?:n['’]t| not) (?:allow|qualify|permit|meet))\b/i,
});
