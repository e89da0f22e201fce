import type { MessageDraft } from '../../transcript/conversation';
import type { Json, JsonObject } from '../../transcript/json';
import { resultText } from '../dialects/parts';
import { asText, firstOf, firstRunId, listAt, numeric, objectAt, unquoted } from '../fields';
import type { Format, RunDraft, TracePiece } from '../format';
import { modelParameters } from '../model-parameters';
import { named } from '../not-understood';
import { unflattenList } from '../traces/flattened-lists';
import { withLogRecordsJoined } from '../traces/log-records';
import { answerOf, CUT_OFF, isCutOff, promptOf, toolsOf } from '../traces/payloads';
import { runOfSteps } from '../traces/run-of-steps';
import { withScores } from '../traces/scores';
import { scoresOf } from '../traces/span-scores';
import { spanOf, spansIn, type Span } from '../traces/span';
import { isRealCall, toolNamedBy, type ModelWork, type Step, type ToolWork } from '../traces/step';

// The attributes of OpenTelemetry's GenAI conventions, then OpenInference's, then frameworks' own.
const KEYS = {
  session: ['gen_ai.conversation.id', 'session.id', 'gcp.vertex.agent.session_id'],
  model: ['gen_ai.request.model', 'gen_ai.response.model', 'llm.model_name'],
  input: [
    'gen_ai.input.messages',
    'gen_ai.prompt',
    'gcp.vertex.agent.llm_request',
    'ai.prompt.messages',
    'input.value',
  ],
  output: [
    'gen_ai.output.messages',
    'gen_ai.completion',
    'gcp.vertex.agent.llm_response',
    'ai.response.text',
    'ai.response.object',
    'gen_ai.output',
    'output.value',
  ],
  toolName: ['gen_ai.tool.name', 'tool.name', 'ai.toolCall.name'],
  callId: ['gen_ai.tool.call.id', 'tool.id', 'tool_call.id', 'ai.toolCall.id'],
  arguments: [
    'gen_ai.tool.call.arguments',
    'input.value',
    'gcp.vertex.agent.tool_call_args',
    'tool_arguments',
    'ai.toolCall.args',
    'gen_ai.tool.args',
  ],
  result: [
    'gen_ai.tool.call.result',
    'output.value',
    'gcp.vertex.agent.tool_response',
    'tool_response',
    'ai.toolCall.result',
    'gen_ai.output',
  ],
};

const KIND = 'openinference.span.kind';
const OPERATION = 'gen_ai.operation.name';
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const KNOWN_EVENT =
  /^gen_ai\.(?:choice|\w+\.message|content\.\w+|evaluation\.result|client\.[\w.]+)$/;
/** OpenInference's kinds that are no model's, tool's or agent's work. */
const OTHER_KIND = /^(?:chain|retriever|reranker|embedding|guardrail|evaluator|prompt|unknown)$/;
const MESSAGE_KEY =
  /^(?:llm\.(?:in|out)put_messages|gen_ai\.(?:prompt|completion|(?:in|out)put\.messages))\b/;

/** A span's attributes, with those of its events and log records. */
function allAttributesOf(span: Span): JsonObject {
  if (span.events.length === 0) return span.attributes;
  return Object.fromEntries(
    [span, ...span.events].reverse().flatMap((each) => Object.entries(each.attributes)),
  );
}

function statedKindOf({ attributes }: Span): string {
  return asText(attributes[KIND] ?? attributes[OPERATION]).toLowerCase();
}

/** The attribute that states a span's kind may be lost or misspelt, so its content counts too. */
function kindOf(span: Span): 'model' | 'tool' | 'agent' | undefined {
  const { attributes, name, events } = span;
  const kind = statedKindOf(span);
  const tool = isRealCall(name) ? 'tool' : undefined;
  if (['tool', 'execute_tool'].includes(kind) || 'ai.toolCall.name' in attributes) return tool;
  if (/agent|workflow/.test(kind)) return 'agent';
  if (kind.includes('embed') || (KIND in attributes && OTHER_KIND.test(kind))) return undefined;
  const isModel =
    kind === 'llm' ||
    firstOf(attributes, KEYS.model) !== undefined ||
    Object.keys(allAttributesOf(span)).some((key) => MESSAGE_KEY.test(key)) ||
    events.some((event) => MESSAGE_EVENT.test(event.name) || event.name === 'gen_ai.choice');
  if (isModel) return 'model';
  const hasCall = [KEYS.toolName, [...KEYS.arguments, ...KEYS.result]].every(
    (keys) => firstOf(attributes, keys) !== undefined,
  );
  return hasCall ? tool : undefined;
}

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

function numberedMessages(attributes: JsonObject, prefixes: readonly string[]): Json[] | undefined {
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
function firstWhole(attributes: JsonObject, keys: readonly string[]): Json | undefined {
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
  const all = read(payload);
  const isUser = ({ role }: MessageDraft): boolean => role === 'user' || role === 'tool';
  if (all.filter(isUser).length > some.filter(isUser).length) return all;
  const showsLoss =
    span.lostAttributes ||
    some.length < numbered.length ||
    numbered.some((message) => !objectAt(message).role);
  return showsLoss && countParts(all) >= countParts(some) ? all : some;
}

function modelWorkOf(span: Span): ModelWork {
  const attributes = allAttributesOf(span);
  const events = eventMessages(span);
  const request = firstWhole(attributes, KEYS.input);
  const input = fullest(
    span,
    numberedMessages(attributes, ['llm.input_messages', 'gen_ai.prompt']),
    request ?? events.input,
    (payload) => promptOf(payload, attributes['gen_ai.system_instructions']),
  );
  const output = fullest(
    span,
    numberedMessages(attributes, ['llm.output_messages', 'gen_ai.completion']),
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
      temperature: numeric.safeParse(attributes['gen_ai.request.temperature']).data ?? temperature,
      reasoningEffort,
    },
  };
}

function toolWorkOf(span: Span): ToolWork {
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

function notUnderstoodIn(span: Span): string[] {
  const attributes = allAttributesOf(span);
  const kind = statedKindOf(span);
  const isKnown =
    !(KIND in attributes) || OTHER_KIND.test(kind) || /^(?:llm|tool|agent)$/.test(kind);
  const isLost = (keys: string[], numbered: string): boolean =>
    firstWhole(attributes, keys) === undefined &&
    firstOf(attributes, keys) !== undefined &&
    unflattenList(attributes, numbered) === undefined;
  const isCut =
    isLost(KEYS.input, 'llm.input_messages') || isLost(KEYS.output, 'llm.output_messages');
  const isWork = kindOf(span) !== undefined;
  const hasWholeRequest = firstWhole(attributes, KEYS.input) !== undefined;
  return [
    ...(isKnown ? [] : [named('span kind', asText(attributes[KIND]))]),
    ...(isWork && isCut ? [CUT_OFF] : []),
    ...(isWork && span.lostAttributes && !hasWholeRequest
      ? ["span that lost attributes to the tracer's limit"]
      : []),
    ...span.events
      .filter(({ name }) => name.startsWith('gen_ai.') && !KNOWN_EVENT.test(name))
      .map(({ name }) => named('event', name)),
  ];
}

/** What a span of any other kind was given, and what it gave. */
function summaryOf(span: Span, isAgent: boolean): Partial<Step> {
  const attributes = allAttributesOf(span);
  const events = eventMessages(span);
  const request =
    numberedMessages(attributes, ['llm.input_messages', 'gen_ai.prompt']) ??
    firstWhole(attributes, KEYS.input) ??
    (events.input.length > 0 ? events.input : undefined);
  const answer =
    numberedMessages(attributes, ['llm.output_messages', 'gen_ai.completion']) ??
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

function stepOf(span: Span): Step {
  const kind = kindOf(span);
  const agentName = asText(span.attributes['gen_ai.agent.name']);
  const step = { ...span, name: `${span.name} ${agentName}`, notUnderstood: notUnderstoodIn(span) };
  if (kind === 'model') return { ...step, model: modelWorkOf(span) };
  if (kind === 'tool') return { ...step, tool: toolWorkOf(span) };
  return { ...step, ...summaryOf(span, kind === 'agent') };
}

function read(record: Json): RunDraft {
  const spans = withLogRecordsJoined(listAt(record).map(objectAt).map(spanOf));
  const sessions = spans.map(({ attributes }) => firstOf(attributes, KEYS.session));
  const work = spans.find((span) => kindOf(span) !== undefined);
  return {
    ...withScores(runOfSteps(spans.map(stepOf)), spans.flatMap(scoresOf)),
    id: firstRunId([...sessions, work?.trace]),
  };
}

function pieceOf(value: JsonObject): TracePiece {
  const span = spanOf(value);
  const session = asText(firstOf(span.attributes, KEYS.session)) || undefined;
  const [score] = scoresOf(span);
  const kind = kindOf(span);
  // A score that is given later comes on a span of its own, which links to the one that it grades.
  const trace = (score && !kind ? span.linkedTrace : undefined) ?? span.trace;
  if (trace === '' && span.isLogRecord && kind)
    return { trace, session: undefined, isAgentWork: false, description: 'log record', value };
  const description = score ? named('score', score.name) : notUnderstoodIn(span)[0];
  return { trace, session, isAgentWork: kind !== undefined, description, value };
}

function piecesOf(record: Json): TracePiece[] {
  return spansIn(record).map(pieceOf);
}

const spanFormat = { piecesOf, reader: () => read };

export const openInference: Format = {
  ...spanFormat,
  name: 'openinference',
  recognises: (records) => spansIn(records).some((span) => KIND in spanOf(span).attributes),
};

export const otelGenAi: Format = {
  ...spanFormat,
  name: 'otel-genai',
  recognises: (records) =>
    spansIn(records).some((span) =>
      firstOf(span, ['attributes', 'tags', 'span_attributes', 'eventName']),
    ),
};
