import * as z from 'zod/v4';
import { endOfInlineReasoning } from '../transcript/conversation';
import type { ChatMessage, ChatRequest } from './chat-model';
import { tokensIn } from './openai-usage';

// Some servers drop the start of a conversation that does not fit their context, and still answer.

/** Tokenizers split text at least this finely: at words, and at punctuation that ends a word. */
const PIECE = /[\p{L}\p{M}]+|\p{N}+|[^\s\p{L}\p{M}\p{N}]+(?=\s)/gu;
/** Room for a tokenizer that joins some pieces, and for a template that leaves some out. */
const MARGIN = 0.85;
/** No server's context is smaller by default. */
const SMALLEST_CONTEXT = 2048;
/** A prompt that was cut to fit keeps at least this much. A lower count is a placeholder. */
const SMALLEST_CUT_PROMPT = SMALLEST_CONTEXT / 2;

const PADDING = ' one two three four';
const fromOllama = z.object({ system_fingerprint: z.literal('fp_ollama') });

/** Templates may leave out earlier reasoning, and text beside a call. */
function certainText(message: ChatMessage): string {
  if (message.role !== 'assistant') return message.text;
  if (message.calls.length === 0) return message.text.slice(endOfInlineReasoning(message.text));
  return message.calls.map(({ argumentsText }) => argumentsText).join(' ');
}

/** A count of tokens that the whole prompt exceeds, whatever the tokenizer. */
export function fewestTokens({ messages, tools = [] }: ChatRequest): number {
  const texts = [...messages.map(certainText), ...tools.map(({ description = '' }) => description)];
  const pieces = texts.reduce((sum, text) => sum + (text.match(PIECE)?.length ?? 0), 0);
  return Math.floor(pieces * MARGIN);
}

/** Whether a response counts fewer tokens than the prompt can have had. */
export function countsTooFew(response: unknown, request: ChatRequest): boolean {
  const tokens = tokensIn(response);
  if (!tokens || tokens.input < SMALLEST_CUT_PROMPT) return false;
  // Some gateways count cached tokens apart from the rest.
  return tokens.input + tokens.cached < fewestTokens(request);
}

/**
 * A request that settles whether a prompt was cut, where the count cannot: the same prompt with a
 * longer first turn. If the server read that turn, its count rises. Only Ollama is asked, since it
 * is known to cut prompts, and elsewhere the second request would be billed.
 */
export function recountOf(response: unknown, request: ChatRequest): ChatRequest | undefined {
  const { messages, tools } = request;
  const mayNotFit = JSON.stringify([messages, tools]).length > SMALLEST_CONTEXT;
  const first = messages.find(({ role }) => role === 'user');
  if (!first || !mayNotFit || !fromOllama.safeParse(response).success) return undefined;
  const longer = { ...first, text: first.text + PADDING };
  return { ...request, messages: messages.with(messages.indexOf(first), longer), maxTokens: 1 };
}
