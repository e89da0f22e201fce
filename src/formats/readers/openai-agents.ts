import * as z from 'zod/v4';
import type { Json, JsonObject } from '../../transcript/json';
import { resultText } from '../dialects/parts';
import {
  anyJson,
  asText,
  firstOf,
  firstRunId,
  jsonObject,
  listAt,
  objectAt,
  optional,
} from '../fields';
import type { Format, RunDraft, TracePiece } from '../format';
import { modelParameters } from '../model-parameters';
import { named } from '../not-understood';
import { answerOf, promptOf, toolsOf } from '../traces/payloads';
import { runOfSteps } from '../traces/run-of-steps';
import { millisecondsOf, type ModelWork, type Step } from '../traces/step';

// What `export()` gives of each trace and span, in the OpenAI Agents SDK.

const MODEL_SPANS = ['generation', 'response'];
const WORK_SPANS = [...MODEL_SPANS, 'function'];
/** These spans add nothing to what the model and tool spans hold. */
const OTHER_SPANS =
  /^(?:agent|custom|task|turn|handoff|guardrail|mcp_tools|transcription|speech(?:_group)?)$/;
// The JavaScript SDK prefixes these fields with an underscore, because it does not upload them.
const INPUT = ['input', '_input'];
const RESPONSE = ['response', '_response'];
const NO_MESSAGES =
  '"response" span, which the SDK exports without its messages (save result.to_input_list() instead)';

const text = optional(z.string());

const span = z.object({
  id: z.string(),
  trace_id: z.string(),
  parent_id: text,
  started_at: text,
  ended_at: text,
  span_data: jsonObject,
  error: anyJson,
});

function modelWorkOf(data: JsonObject): ModelWork {
  const response = objectAt(firstOf(data, RESPONSE));
  return {
    input: promptOf(firstOf(data, INPUT), response.instructions),
    output: answerOf(data.output ?? response.output),
    tools: toolsOf(undefined, data.tools ?? response.tools),
    agent: {
      model: asText(data.model ?? response.model) || undefined,
      ...modelParameters(data.model_config ?? response),
    },
  };
}

function notUnderstoodIn(data: JsonObject): string[] {
  const type = asText(data.type);
  if (type === 'response' && firstOf(data, RESPONSE) === undefined) return [NO_MESSAGES];
  return WORK_SPANS.includes(type) || OTHER_SPANS.test(type) ? [] : [named('span type', type)];
}

function stepOf(source: z.infer<typeof span>): Step {
  const { span_data: data, started_at = '', ended_at = started_at, error } = source;
  const step = {
    trace: source.trace_id,
    id: source.id,
    parent: source.parent_id,
    name: asText(data.name),
    isAgent: data.type === 'agent',
    isCheck: data.type === 'guardrail',
    notUnderstood: notUnderstoodIn(data),
    start: millisecondsOf(started_at),
    end: millisecondsOf(ended_at),
    error: error ? asText(objectAt(error).message ?? error) : undefined,
  };
  if (MODEL_SPANS.includes(asText(data.type))) return { ...step, model: modelWorkOf(data) };
  if (data.type !== 'function') return step;
  const call = { name: asText(data.name), argumentsText: asText(data.input) };
  return { ...step, tool: { call, result: resultText(data.output) } };
}

function read(record: Json): RunDraft {
  const items = listAt(record).map(objectAt);
  const spans = z.array(span).parse(items.filter(({ object }) => object !== 'trace'));
  return {
    ...runOfSteps(spans.map(stepOf)),
    id: firstRunId([...items.map(({ group_id }) => group_id), spans[0]?.trace_id]),
  };
}

function piecesOf(record: Json): TracePiece[] {
  const value = objectAt(record);
  if (Array.isArray(value.data)) return value.data.flatMap(piecesOf);
  if (value.object !== 'trace' && value.object !== 'trace.span') return [];
  return [
    {
      trace: asText(value.trace_id ?? value.id),
      session: asText(value.group_id) || undefined,
      isAgentWork: WORK_SPANS.includes(asText(objectAt(value.span_data).type)),
      value,
    },
  ];
}

export const openAiAgents: Format = {
  name: 'openai-agents',
  piecesOf,
  recognises: (records) => records.some((record) => piecesOf(record).length > 0),
  reader: () => read,
};
