import type { MessageDraft } from '../../transcript/conversation';
import type { Json, JsonObject } from '../../transcript/json';
import { resultText } from '../dialects/parts';
import { asText, firstOf, listAt, numeric, objectAt, unquoted } from '../fields';
import { modelParameters } from '../model-parameters';
import { unflattenList } from './flattened-lists';
import { answerOf, isCutOff, promptOf, toolsOf } from './payloads';
import type { Span } from './span';
import { allAttributesOf, KEYS, MESSAGE_EVENT, statedKindOf } from './span-kinds';
import { toolNamedBy, type ModelWork, type Step, type ToolWork } from './step';

const optionalNumber = numeric.optional();

function asChatMessage(message: JsonObject): JsonObject {
  const {
    contents,
    content,
    function_call_name: name,
    function_call_arguments_json = '',
  } = message;
  // The same text may be in both, and a call may be among the parts too.
  const parts = listAt(contents).filter((part) => objectAt(part).type !== 'tool_use');
  return {
    ...message,
    content: parts.length > 0 ? parts : (content ?? null),
    function_call: name
      ? { name, arguments: function_call_arguments_json }
      : (message.function_call ?? null),
  };
}

export function numberedMessages(
  attributes: JsonObject,
  prefixes: readonly string[],
): Json[] | undefined {
  return prefixes
    .map((prefix) => unflattenList(attributes, prefix))
    .find(Boolean)
    ?.map(asChatMessage);
}

function eventMessages({ events }: Span): { input: Json[]; output: Json | undefined } {
  const input = events.flatMap(({ name, attributes }) => {
    const role = MESSAGE_EVENT.exec(name)?.[1];
    const fields = { ...attributes, ...objectAt(unquoted(attributes['gen_ai.event.content'])) };
    return role
      ? {
          ...fields,
          role,
          tool_call_id: fields.id ?? null,
          tool_calls: unquoted(fields.tool_calls) ?? null,
        }
      : [];
  });
  const choice = events.find(({ name }) => name === 'gen_ai.choice')?.attributes ?? {};
  const fields = { ...choice, ...objectAt(unquoted(choice['gen_ai.event.content'])) };
  return { input, output: firstOf(fields, ['message', 'content']) };
}

/** Vercel's SDK keeps the calls of an answer apart from its text. */
function answerWithCalls(attributes: JsonObject): Json | undefined {
  const calls = unquoted(attributes['ai.response.toolCalls']);
  const content = attributes['ai.response.text'] ?? null;
  return calls ? { role: 'assistant', content, tool_calls: calls } : undefined;
}

/** The first of these attributes that was not cut off. */
export function firstWhole(attributes: JsonObject, keys: readonly string[]): Json | undefined {
  return firstOf(
    attributes,
    keys.filter((key) => !isCutOff(attributes[key])),
  );
}

function countParts(messages: readonly MessageDraft[]): number {
  return messages.reduce(
    (sum, { text, calls = [] }) => sum + Number(text !== '') + calls.length,
    0,
  );
}

/**
 * A tracer keeps only so many attributes, and each field of a numbered message is one. The whole
 * request or answer is one attribute, and is used where the numbered messages show such a loss.
 */
function fullest(
  span: Span,
  numbered: Json[] | undefined,
  whole: Json | undefined,
  read: (payload: Json | undefined) => MessageDraft[],
): MessageDraft[] {
  if (!numbered) return read(whole);
  const [some, payload] = [read(numbered), unquoted(whole)];
  if (typeof payload !== 'object') return some;
  const showsLoss =
    span.lostAttributes ||
    some.length < numbered.length ||
    numbered.some((message) => !objectAt(message).role);
  const listed = objectAt(payload).messages ?? payload;
  if (!showsLoss && Array.isArray(listed) && listed.length <= numbered.length) return some;
  const all = read(payload);
  const isHeard = ({ role }: MessageDraft): boolean => role === 'user' || role === 'tool';
  if (all.filter(isHeard).length > some.filter(isHeard).length) return all;
  return showsLoss && countParts(all) >= countParts(some) ? all : some;
}

export function modelWorkOf(span: Span): ModelWork {
  const attributes = allAttributesOf(span);
  const events = eventMessages(span);
  const request = firstWhole(attributes, KEYS.input);
  const input = fullest(
    span,
    numberedMessages(attributes, KEYS.numberedInput),
    request ?? events.input,
    (payload) => promptOf(payload, attributes['gen_ai.system_instructions']),
  );
  const output = fullest(
    span,
    numberedMessages(attributes, KEYS.numberedOutput),
    answerWithCalls(attributes) ?? firstWhole(attributes, KEYS.output) ?? events.output,
    answerOf,
  );
  const definitions =
    unflattenList(attributes, 'llm.tools')?.map(({ json_schema }) => json_schema ?? null) ??
    unflattenList(attributes, 'llm.request.functions') ??
    attributes['gen_ai.tool.definitions'];
  const { temperature, reasoningEffort } = modelParameters(attributes['llm.invocation_parameters']);
  return {
    input,
    output,
    tools: toolsOf(request, definitions),
    agent: {
      model: asText(firstOf(attributes, KEYS.model)) || undefined,
      temperature:
        optionalNumber.safeParse(attributes['gen_ai.request.temperature']).data ?? temperature,
      reasoningEffort,
    },
  };
}

export function toolWorkOf(span: Span): ToolWork {
  const attributes = allAttributesOf(span);
  const events = eventMessages(span);
  return {
    call: {
      id: asText(firstOf(attributes, KEYS.callId)) || undefined,
      name: asText(firstOf(attributes, KEYS.toolName)) || toolNamedBy(span.name),
      argumentsText: asText(
        firstOf(attributes, KEYS.arguments) ?? objectAt(events.input[0]).content,
      ),
    },
    result: resultText(firstOf(attributes, KEYS.result) ?? unquoted(events.output)),
  };
}

/** What a span of any other kind was given, and what it gave. */
export function summaryOf(span: Span, isAgent: boolean): Partial<Step> {
  const attributes = allAttributesOf(span);
  const events = eventMessages(span);
  const request =
    numberedMessages(attributes, KEYS.numberedInput) ??
    firstWhole(attributes, KEYS.input) ??
    (events.input.length > 0 ? events.input : undefined);
  const answer =
    numberedMessages(attributes, KEYS.numberedOutput) ??
    firstWhole(attributes, KEYS.output) ??
    events.output;
  return {
    request: asText(request),
    answer: asText(answer),
    instructions: attributes['gen_ai.system_instructions'],
    isAgent,
    isCheck: /guardrail|evaluat/.test(statedKindOf(span)),
  };
}
