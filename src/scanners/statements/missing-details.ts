import { isUserTurn } from '../../transcript/run';
import { sentenceScanner } from './sentence-scanner';

/** The sentences in which the user says that they lack a detail, such as an id. */
export const missingDetails = sentenceScanner({
  id: 'missing-details',
  reads: isUserTurn,
  pattern:
    /\b(?:don['’]t|do not|can['’]t|cannot) (?:\w+ ){0,2}(?:have|remember|recall|know|find)\b[^.]{0,40}\b(?:ids?|numbers?|codes?|information|details)\b/i,
});
