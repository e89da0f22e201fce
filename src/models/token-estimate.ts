import type { ToolSchema } from '../transcript/run';
import type { ChatMessage, ChatRequest, Usage } from './chat-model';

/** Matches roughly one token. Dividing the length by four would undercount JSON and Chinese. */
const TOKEN = new RegExp(
  [
    ' ?[A-Za-z]{1,10}',
    '\\p{N}{1,3}',
    '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}]',
    '[\\p{L}\\p{M}]{1,4}',
    '[^\\s\\p{L}\\p{N}]{1,3}',
    '\\s{2,16}',
  ].join('|'),
  'gu',
);

/** What a chat template puts around each message. */
const TOKENS_AROUND_A_MESSAGE = 4;

export function tokensOfText(text: string): number {
  let count = 0;
  while (TOKEN.test(text)) count++;
  return count;
}

function tokensOfJson(value: unknown): number {
  return tokensOfText(JSON.stringify(value));
}

export function tokensOfTools(tools: readonly ToolSchema[]): number {
  const functions = tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  return functions.reduce((sum, each) => sum + tokensOfJson(each), 0);
}

export function tokensOfMessage(message: {
  text: string;
  calls?: readonly { name: string; argumentsText: string }[];
}): number {
  const calls = (message.calls ?? []).map(({ name, argumentsText }) => `${name} ${argumentsText}`);
  return TOKENS_AROUND_A_MESSAGE + tokensOfText([message.text, ...calls].join('\n'));
}

export function tokensOfMessages(messages: readonly ChatMessage[]): number {
  return messages.reduce((sum, message) => sum + tokensOfMessage(message), 0);
}

/** The input tokens of a request. Providers bill for tool schemas and the answer's schema too. */
export function tokensOfRequest({ messages, tools = [], answerSchema }: ChatRequest): number {
  const schema = answerSchema ? tokensOfJson(answerSchema) : 0;
  return tokensOfMessages(messages) + tokensOfTools(tools) + schema;
}

/**
 * Estimates a request's usage if the server reports none. `written` is all that the model wrote.
 */
export function estimateUsage(request: ChatRequest, written: unknown): Usage {
  return {
    requests: 1,
    inputTokens: tokensOfRequest(request),
    outputTokens: tokensOfJson(written),
  };
}
