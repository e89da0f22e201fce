import * as z from 'zod/v4';
import { endOfInlineReasoning } from '../transcript/conversation';
import type { ChatMessage, ChatRequest } from './chat-model';
import { tokensIn } from './openai-usage';

// Some servers drop the start of a conversation that does not fit their context, and still answer.

/** Tokenizers split text at least this finely: at words, and at punctuation that ends a word. */
const PIECE = /[\p{L}\p{M}]+|\p{N}+|[^\s\p{L}\p{M}\p{N}]+(?=\s)/gu;
/**
 * The count is scaled down by this, since a tokenizer may join some pieces and a chat template may
 * leave some out.
 */
const MARGIN = 0.85;
/** The smallest context, in tokens, that any server has by default. */
const SMALLEST_CONTEXT = 2048;
/**
 * A prompt that was cut to fit keeps at least this many tokens. A server that reports fewer is not
 * really counting.
 */
const SMALLEST_CUT_PROMPT = SMALLEST_CONTEXT / 2;

const PADDING = ' one two three four';
const fromOllama = z.object({ system_fingerprint: z.literal('fp_ollama') });

/**
 * The text that is sure to reach the model. Chat templates may leave out earlier reasoning, and
 * text beside a call.
 */
function certainText(message: ChatMessage): string {
  if (message.role !== 'assistant') return message.text;
  if (message.calls.length === 0) return message.text.slice(endOfInlineReasoning(message.text));
  return message.calls.map(({ argumentsText }) => argumentsText).join(' ');
}

/** A lower bound on the prompt's tokens, whatever the tokenizer. */
function fewestTokens({ messages, tools = [] }: ChatRequest): number {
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
 * Builds a request that tests whether a prompt was cut: the same prompt with a longer first user
 * turn. If the server read that turn, its token count rises. Only Ollama is tested, since it is
 * known to cut prompts, and other servers would bill the second request.
 */
export function recountOf(response: unknown, request: ChatRequest): ChatRequest | undefined {
  const { messages, tools } = request;
  const mayNotFit = JSON.stringify([messages, tools]).length > SMALLEST_CONTEXT;
  const first = messages.find(({ role }) => role === 'user');
  if (!first || !mayNotFit || !fromOllama.safeParse(response).success) return undefined;
  const longer = { ...first, text: first.text + PADDING };
  return { ...request, messages: messages.with(messages.indexOf(first), longer), maxTokens: 1 };
}
