import { sentenceScanner } from './sentence-scanner';

/** The agent's sentences, delivered or not, that speak of a cost or a refund. */
export const costMentions = sentenceScanner({
  id: 'cost-mentions',
  reads: ({ role }) => role === 'assistant',
  pattern:
    /\b(?:refund\w*|charg\w+|differen\w+|total|fees?|costs?|credited|deducted|business days|forfeit\w*|owe|sav(?:e|ings?))\b/i,
});
