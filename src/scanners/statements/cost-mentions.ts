import { sentenceScanner } from './sentence-scanner';

/** The agent's sentences, delivered or not, that speak of a cost or a refund. */
export const costMentions = sentenceScanner({
  id: 'cost-mentions',
  reads: ({ role }) => role === 'assistant',
  pattern:
    /\b(?:refund\w*|charg\w+|differen\w+|total|fees?|costs?|credited|deducted|business days|forfeit\w*|owe|sav(?:e|ings?))\b/i,
});

/** The sentences that warn of a charge, in text that the user never received. */
export const undeliveredCharges = sentenceScanner({
  id: 'undelivered-charges',
  reads: ({ role, delivered }) => role === 'assistant' && !delivered,
  pattern: /\b(?:charged?|fee|owe|(?:extra|additional) cost)\b/i,
});
