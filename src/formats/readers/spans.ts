import type { Json, JsonObject } from '../../transcript/json';
import { resultText } from '../dialects/parts';
import { asText, firstOf, firstRunId, listAt, numeric, objectAt, unquoted } from '../fields';
import type { Format, RunDraft, TracePiece } from '../format';
import { modelParameters } from '../model-parameters';
import { unflattenList } from '../traces/flattened-lists';
import { answerOf, promptOf, toolsOf } from '../traces/payloads';
import { runOfSteps } from '../traces/run-of-steps';
import { outcomeOfScores } from '../traces/scores';
import { spanOf, spansIn, type Span } from '../traces/span';
import { isRealCall, type ModelWork, type Step, type ToolWork } from '../traces/step';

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

function kindOf({ attributes, name }: Span): 'model' | 'tool' | 'agent' | undefined {
  const kind = asText(attributes[KIND] ?? attributes[OPERATION]).toLowerCase();
  if (['tool', 'execute_tool'].includes(kind) || 'ai.toolCall.name' in attributes)
    return isRealCall(name) ? 'tool' : undefined;
  if (kind.includes('agent')) return 'agent';
  if (kind.includes('embed') || (KIND in attributes && kind !== 'llm')) return undefined;
  return kind === 'llm' ||
    firstOf(attributes, [...KEYS.model, 'gen_ai.prompt.0.role', 'gen_ai.input.messages']) !==
      undefined
    ? 'model'
    : undefined;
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

function numberedMessages(attributes: JsonObject, prefixes: readonly string[]): Json | undefined {
  return prefixes
    .map((prefix) => unflattenList(attributes, prefix))
    .find(Boolean)
    ?.map(asChatMessage);
}

function eventMessages({ events }: Span): { input: Json[]; output: Json | undefined } {
  const input = events.flatMap(({ name, attributes }) => {
    const role = MESSAGE_EVENT.exec(name)?.[1];
    return role
      ? {
          ...attributes,
          role,
          tool_call_id: attributes.id ?? null,
          tool_calls: unquoted(attributes.tool_calls) ?? null,
        }
      : [];
  });
  return { input, output: events.find(({ name }) => name === 'gen_ai.choice')?.attributes.message };
}

/** Vercel's SDK keeps the calls of an answer apart from its text. */
function answerWithCalls(attributes: JsonObject): Json | undefined {
  const calls = unquoted(attributes['ai.response.toolCalls']);
  const content = attributes['ai.response.text'] ?? null;
  return calls ? { role: 'assistant', content, tool_calls: calls } : undefined;
}

function modelWorkOf(span: Span): ModelWork {
  const attributes = Object.fromEntries(
    [span, ...span.events].reverse().flatMap((each) => Object.entries(each.attributes)),
  );
  const events = eventMessages(span);
  const request = firstOf(attributes, KEYS.input);
  const input =
    numberedMessages(attributes, ['llm.input_messages', 'gen_ai.prompt']) ??
    request ??
    events.input;
  const output =
    numberedMessages(attributes, ['llm.output_messages', 'gen_ai.completion']) ??
    answerWithCalls(attributes) ??
    firstOf(attributes, KEYS.output) ??
    events.output;
  const definitions =
    unflattenList(attributes, 'llm.tools')?.map(({ json_schema }) => json_schema ?? null) ??
    unflattenList(attributes, 'llm.request.functions') ??
    attributes['gen_ai.tool.definitions'];
  const { temperature, reasoningEffort } = modelParameters(attributes['llm.invocation_parameters']);
  return {
    input: promptOf(input, attributes['gen_ai.system_instructions']),
    output: answerOf(output),
    tools: toolsOf(request, definitions),
    agent: {
      model: asText(firstOf(attributes, KEYS.model)) || undefined,
      temperature: numeric.safeParse(attributes['gen_ai.request.temperature']).data ?? temperature,
      reasoningEffort,
    },
  };
}

function toolWorkOf(span: Span): ToolWork {
  const { attributes } = span;
  const events = eventMessages(span);
  return {
    call: {
      id: asText(firstOf(attributes, KEYS.callId)) || undefined,
      name: asText(firstOf(attributes, KEYS.toolName)) || span.name,
      argumentsText: asText(
        firstOf(attributes, KEYS.arguments) ?? objectAt(events.input[0]).content,
      ),
    },
    result: resultText(firstOf(attributes, KEYS.result) ?? unquoted(events.output)),
  };
}

function stepOf(span: Span): Step {
  const kind = kindOf(span);
  if (kind === 'model') return { ...span, model: modelWorkOf(span) };
  if (kind === 'tool') return { ...span, tool: toolWorkOf(span) };
  return {
    ...span,
    request: asText(span.attributes['input.value']),
    answer: asText(span.attributes['output.value']),
  };
}

function read(record: Json): RunDraft {
  const spans = listAt(record).map(objectAt).map(spanOf);
  const scores = spans.flatMap(({ attributes }) =>
    ['annotations', 'trace.annotations', 'session.annotations'].flatMap(
      (prefix) => unflattenList(attributes, prefix) ?? [],
    ),
  );
  const sessions = spans.map(({ attributes }) => firstOf(attributes, KEYS.session));
  return {
    ...runOfSteps(spans.map(stepOf)),
    id: firstRunId([...sessions, spans[0]?.trace]),
    outcome: outcomeOfScores(scores),
  };
}

function piecesOf(record: Json): TracePiece[] {
  return spansIn(record).map((value) => {
    const span = spanOf(value);
    const session = asText(firstOf(span.attributes, KEYS.session)) || undefined;
    return { trace: span.trace, session, isAgentWork: kindOf(span) !== undefined, value };
  });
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
    spansIn(records).some((span) => firstOf(span, ['attributes', 'tags', 'span_attributes'])),
};
