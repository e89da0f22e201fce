import type {
  ChatCompletionCreateParamsNonStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { ReasoningEffort } from 'openai/resources/shared';
import * as z from 'zod/v4';
import { isJsonObject, type Json, type JsonObject } from '../transcript/json';
import type { Adaptations } from './adaptations';
import type { ChatAnswer, ChatMessage, ChatRequest } from './chat-model';
import { faultInText, ModelError } from './model-error';
import { usageIn } from './openai-usage';
import { toolNamed, wireName } from './openai-wire';
import { providerError } from './provider-error';

// Requests and answers of OpenAI's Chat Completions API.

/** The fields of a message or a call that OpenAI defines. Any other is the server's own. */
const STANDARD_FIELDS = new Set([
  ...['role', 'content', 'refusal', 'annotations', 'audio', 'function_call', 'tool_calls'],
  ...['id', 'index', 'type', 'function'],
]);

/** Google documents this placeholder signature for calls that Gemini did not make. */
const STAND_IN_SIGNATURE = {
  extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } },
};
/** This is a space, because some servers treat an empty string as missing. */
const STAND_IN_REASONING = { reasoning_content: ' ' };

const OUT_OF_TOKENS = ['length', 'model_length'];
const BROKEN_OFF = /error|abort|insufficient_system_resource|malformed/i;

function extraFields(value: Json | undefined): JsonObject {
  const fields = Object.entries(isJsonObject(value) ? value : {});
  return Object.fromEntries(
    fields.filter(([name, field]) => field !== null && !STANDARD_FIELDS.has(name)),
  );
}

function toWire(message: ChatMessage, adaptations: Adaptations): ChatCompletionMessageParam {
  if (message.role === 'tool')
    return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role !== 'assistant') return { role: message.role, content: message.text };

  const { text, calls, raw } = message;
  const original = raw?.api === 'chat' && !adaptations.has('no-extra-fields') ? raw.message : {};
  const fields = {
    ...(adaptations.has('stand-in-reasoning') && STAND_IN_REASONING),
    ...extraFields(original),
  };
  if (calls.length === 0) return { ...fields, role: 'assistant', content: text };
  const originalCalls = Array.isArray(original.tool_calls) ? original.tool_calls : [];
  const tool_calls = calls.map(({ id, name, argumentsText }, position) => ({
    ...(adaptations.has('stand-in-signature') && position === 0 && STAND_IN_SIGNATURE),
    ...extraFields(originalCalls[position]),
    id,
    type: 'function' as const,
    function: { name, arguments: argumentsText },
  }));
  return { ...fields, role: 'assistant', content: text || null, tool_calls };
}

export function completionBody(
  model: string,
  request: ChatRequest,
  adaptations: Adaptations = new Set(),
): ChatCompletionCreateParamsNonStreaming {
  const { messages, tools = [], answerSchema: schema } = request;
  const functions = tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    function: { name: wireName(name), description, parameters },
  }));
  return {
    model,
    messages: messages.map((message) => toWire(message, adaptations)),
    tools: functions.length > 0 ? functions : undefined,
    tool_choice: request.mustCallTool ? 'required' : undefined,
    temperature: request.temperature,
    reasoning_effort: request.reasoningEffort as ReasoningEffort | undefined,
    [adaptations.has('newer-limit-name') ? 'max_completion_tokens' : 'max_tokens']:
      request.maxTokens,
    response_format: schema && {
      type: 'json_schema',
      json_schema: { name: 'answer', strict: true, schema },
    },
  };
}

const textPart = z.object({ text: z.string().optional() });
const part = textPart.extend({ thinking: z.union([z.string(), z.array(textPart)]).optional() });

const toolCall = z.looseObject({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.json().optional() }),
});

const message = z.looseObject({
  // Mistral's reasoning models give the content as a list of parts.
  content: z.union([z.string(), z.array(part)]).nullish(),
  refusal: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish().catch(null),
  tool_calls: z.array(toolCall).nullish(),
});

const choice = z.object({
  finish_reason: z.string().nullish(),
  error: z.json().optional(),
  message: message.nullish(),
});

const completion = z.object({ choices: z.tuple([choice], choice) });

function textOf(content: string | z.infer<typeof textPart>[] | null | undefined): string {
  return Array.isArray(content) ? content.map(({ text = '' }) => text).join('') : (content ?? '');
}

function reasoningOf({ content, reasoning_content, reasoning }: z.infer<typeof message>): string {
  const parts = Array.isArray(content) ? content : [];
  return reasoning_content ?? reasoning ?? parts.map(({ thinking }) => textOf(thinking)).join('');
}

/** The answer in a response, if it is a chat completion. Throws if the model refused or broke off. */
export function answerInCompletion(
  response: unknown,
  request: ChatRequest,
  model: string,
): ChatAnswer | undefined {
  const [first] = completion.safeParse(response).data?.choices ?? [];
  if (!first) return undefined;
  const { message: written, error } = first;
  const ending = first.finish_reason ?? '';
  if (written?.refusal || ending.startsWith('content_filter'))
    throw new ModelError('refusal', model, written?.refusal ?? 'content filter');
  if (error || BROKEN_OFF.test(ending)) {
    const reason = error ? providerError(error).message : `the answer ended with "${ending}"`;
    throw new ModelError(faultInText(reason) ?? 'failure', model, reason);
  }
  if (!written) return undefined;
  return {
    text: textOf(written.content),
    reasoning: reasoningOf(written) || undefined,
    calls: (written.tool_calls ?? []).map(({ id, function: { name, arguments: values } }) => ({
      id: id ?? undefined,
      name: toolNamed(name, request.tools),
      argumentsText: typeof values === 'string' ? values : JSON.stringify(values ?? {}),
    })),
    isTruncated: OUT_OF_TOKENS.includes(ending),
    raw: { api: 'chat', message: written as JsonObject },
    usage: usageIn(response, request, written),
  };
}
