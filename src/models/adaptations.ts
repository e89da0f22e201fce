import { APIError } from 'openai';
import type { ChatRequest } from './chat-model';

/** A request as it was sent. */
interface Sent extends ChatRequest {
  model: string;
}

function hasCall({ messages }: Sent): boolean {
  return messages.some((message) => message.role === 'assistant' && message.calls.length > 0);
}

/**
 * Each entry names a change to a request, and tests whether a server's error calls for that change.
 * The first match is tried.
 */
const ADAPTATIONS = {
  'responses-api': (complaint) => /v1\/responses|responses api/i.test(complaint),
  'no-provider-prefix': (complaint, { model }) =>
    model.includes('/') &&
    /^404|(?:invalid|unknown) model|model.{0,80}not (?:found|exist)|supported.{0,10} model names/i.test(
      complaint,
    ),
  'no-temperature': (complaint, { temperature }) =>
    temperature !== undefined && /temperature/i.test(complaint),
  'no-reasoning-effort': (complaint, { reasoningEffort }) =>
    reasoningEffort !== undefined &&
    /reasoning.?effort|support thinking|think value/i.test(complaint),
  // Reasoning models accept only `max_completion_tokens`. It is not the default, because some local
  // servers ignore it.
  'newer-limit-name': (complaint, { maxTokens }) =>
    maxTokens !== undefined &&
    /(?:unsupported|not supported).*max_(?:completion_)?tokens/i.test(complaint),
  // Servers word this error in many ways, but each names the limit or repeats its value.
  'no-limit': (complaint, { maxTokens }) =>
    maxTokens !== undefined && new RegExp(`max_\\w*tokens|\\b${maxTokens}\\b`).test(complaint),
  'no-schema': (complaint, { answerSchema }) =>
    answerSchema !== undefined && /response_format|json_schema|structured output/i.test(complaint),
  'no-extra-fields': (complaint, { messages }) =>
    messages.some((message) => message.role === 'assistant' && message.raw) &&
    /messages.*(?:is unsupported|extra (?:inputs|fields)|unknown (?:field|parameter))|extra_forbidden/is.test(
      complaint,
    ),
  // Reasoning models expect a signature or reasoning with each earlier call. Calls from a log have
  // neither, so a placeholder is sent.
  'stand-in-signature': (complaint, sent) => hasCall(sent) && /thought.?signature/i.test(complaint),
  'stand-in-reasoning': (complaint, sent) =>
    hasCall(sent) && complaint.includes('reasoning_content'),
} satisfies Record<string, (complaint: string, sent: Sent) => boolean>;

export type Adaptation = keyof typeof ADAPTATIONS;
export type Adaptations = ReadonlySet<Adaptation>;

/** The next adaptation to try after an error, or undefined if none fits. */
export function adaptationFor(
  error: unknown,
  sent: Sent,
  made: Adaptations,
): Adaptation | undefined {
  if (!(error instanceof APIError) || ![400, 404, 422].includes(error.status as number))
    return undefined;
  return (Object.keys(ADAPTATIONS) as Adaptation[]).find(
    (name) => !made.has(name) && ADAPTATIONS[name](error.message, sent),
  );
}

/** The request without the parameters that the server refuses. */
export function withoutRefused(request: ChatRequest, made: Adaptations): ChatRequest {
  return {
    ...request,
    ...(made.has('no-temperature') && { temperature: undefined }),
    ...(made.has('no-reasoning-effort') && { reasoningEffort: undefined }),
    ...(made.has('no-limit') && { maxTokens: undefined }),
    ...(made.has('no-schema') && { answerSchema: undefined }),
  };
}

/** A warning that names the dropped parameters that may have changed the answer. */
export function caveatOn(
  model: string,
  request: ChatRequest,
  made: Adaptations,
): string | undefined {
  const refused = [
    request.temperature !== undefined && made.has('no-temperature') && 'the temperature',
    request.reasoningEffort !== undefined &&
      made.has('no-reasoning-effort') &&
      'the reasoning effort',
  ].filter(Boolean);
  if (refused.length === 0) return undefined;
  return `${model} refused ${refused.join(' and ')}, and ran at its default.`;
}
