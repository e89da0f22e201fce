import type { JsonObject } from '../../transcript/json';
import { asText, firstOf } from '../fields';
import type { Span } from './span';
import { isRealCall } from './step';

// The attributes of OpenTelemetry's GenAI conventions, then OpenInference's, then frameworks' own.
export const KEYS = {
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
  numberedInput: ['llm.input_messages', 'gen_ai.prompt'],
  numberedOutput: ['llm.output_messages', 'gen_ai.completion'],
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

export const KIND = 'openinference.span.kind';
const OPERATION = 'gen_ai.operation.name';
export const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
/** OpenInference's kinds that are no model's, tool's or agent's work. */
export const OTHER_KIND =
  /^(?:chain|retriever|reranker|embedding|guardrail|evaluator|prompt|unknown)$/;
const MESSAGE_KEY =
  /^(?:llm\.(?:in|out)put_messages|gen_ai\.(?:prompt|completion|(?:in|out)put\.messages))\b/;

/** A span's attributes, with those of its events and log records. */
export function allAttributesOf(span: Span): JsonObject {
  if (span.events.length === 0) return span.attributes;
  return Object.fromEntries(
    [span, ...span.events].reverse().flatMap((each) => Object.entries(each.attributes)),
  );
}

export function statedKindOf({ attributes }: Span): string {
  return asText(attributes[KIND] ?? attributes[OPERATION]).toLowerCase();
}

/** The attribute that states a span's kind may be lost or misspelt, so its content counts too. */
export function kindOf(span: Span): 'model' | 'tool' | 'agent' | undefined {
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
