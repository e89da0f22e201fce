import { isReply } from '../../transcript/run';
import { sentenceScanner } from './sentence-scanner';

/** The sentences in which the agent asks the user for information. */
export const requests = sentenceScanner({
  id: 'requests',
  reads: isReply,
  pattern:
    /\b(?:please|could you|can you|kindly) (?:\w+ )?(?:provide|confirm|tell|share|give|let me(?! know if)|specify|check|try|reply)\b|\bi(?:['’]ll| will)? need\b|\bwithout (?:the|your|an?) \w+ id/i,
});

/** The sentences in which the agent asks for a yes before it acts. */
export const confirmationRequests = sentenceScanner({
  id: 'confirmation-requests',
  reads: isReply,
  pattern: /\b(?:confirm|proceed|go ahead|shall I)\b/i,
});
