import { isReply } from '../../transcript/run';
import { sentenceScanner } from './sentence-scanner';

/** The sentences in which the agent tells the user that something did not work. */
export const failureAdmissions = sentenceScanner({
  id: 'failure-admissions',
  reads: isReply,
  pattern:
    /\b(?:unfortunately|sorry(?! for| about)|afraid|too late|no luck|fail\w*|errors?|unable|cannot|unsuccessful|unavailable|declined|rejected|denied|refused|expired|invalid|insufficient|timed out|went wrong|oversight|instead|(?:an|a \w+|the|technical) issues?|(?:a|the) (?:\w+ )?problem|it (?:seems|appears|looks like)|(?:try|trying) (?:\w+ )?again|retry|(?:could|can|did|does|was|were|is|are|has|have|would) not)\b|\b(?:could|ca|did|does|was|were|is|are|has|have|would)n['’]t\b/i,
});
