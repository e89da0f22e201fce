import * as z from 'zod/v4';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import {
  anyJson,
  asText,
  firstOf,
  firstRunId,
  ifValid,
  jsonObject,
  listAt,
  objectAt,
  optional,
  unquoted,
} from '../fields';
import type { Format, RunDraft, TracePiece } from '../format';
import { modelParameters } from '../model-parameters';
import { answerOf, promptOf, toolsOf } from '../traces/payloads';
import { runOfSteps } from '../traces/run-of-steps';
import { outcomeOfScores } from '../traces/scores';
import { isRealCall, millisecondsOf, type Step } from '../traces/step';

/** The Python SDK writes the API's names in snake case. */
function inCamelCase(object: JsonObject): JsonObject {
  const rename = (key: string): string =>
    key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [rename(key), value]));
}

const text = optional(z.string());

/** An observation or, with no type, the trace itself. */
const entry = z.object({
  id: z.string(),
  traceId: text,
  sessionId: anyJson,
  parentObservationId: text,
  type: text,
  name: text,
  timestamp: text,
  startTime: text,
  endTime: text,
  level: text,
  statusMessage: text,
  model: text,
  providedModelName: text,
  modelParameters: anyJson,
  input: anyJson,
  output: anyJson,
  metadata: anyJson,
  scores: ifValid(z.array(jsonObject)),
});

function stepOf(source: z.infer<typeof entry>): Step {
  const { id, type, input, output } = source;
  const attributes = objectAt(objectAt(unquoted(source.metadata)).attributes);
  const start = millisecondsOf(source.startTime ?? source.timestamp ?? '');
  const step = {
    trace: source.traceId ?? id,
    id: type === undefined ? 'trace' : id,
    parent: source.parentObservationId,
    start,
    end: source.endTime === undefined ? Infinity : millisecondsOf(source.endTime),
    error: source.level === 'ERROR' ? (source.statusMessage ?? 'error') : undefined,
  };
  if (type === 'GENERATION') {
    const agent = {
      model: source.model ?? source.providedModelName,
      ...modelParameters(source.modelParameters),
    };
    const { instructions, tools } = objectAt(unquoted(output));
    return {
      ...step,
      model: {
        input: promptOf(input, instructions),
        output: answerOf(output),
        tools: toolsOf(input, tools ?? attributes['gen_ai.tool.definitions']),
        agent,
      },
    };
  }
  const [request, answer] = [asText(unquoted(input)), asText(unquoted(output))];
  if (type !== 'TOOL' || !isRealCall(source.name ?? '')) return { ...step, request, answer };
  const call = {
    id: asText(firstOf(attributes, ['gen_ai.tool.call.id', 'ai.toolCall.id'])) || undefined,
    name: asText(firstOf(attributes, ['gen_ai.tool.name', 'ai.toolCall.name']) ?? source.name),
    argumentsText: request,
  };
  return {
    ...step,
    end: source.endTime === undefined ? start : step.end,
    tool: { call, result: answer },
  };
}

function read(record: Json): RunDraft {
  const entries = z.array(entry).parse(listAt(record).map(objectAt).map(inCamelCase));
  const steps = entries.map(stepOf);
  return {
    ...runOfSteps(steps),
    id: firstRunId([...entries.map(({ sessionId }) => sessionId), steps[0]?.trace]),
    outcome: outcomeOfScores(entries.flatMap(({ scores = [] }) => scores)),
  };
}

function isObservation(value: Json): boolean {
  const { type, traceId, trace_id, startTime, start_time } = objectAt(value);
  return (
    /^[A-Z]+$/.test(asText(type)) &&
    Boolean(traceId ?? trace_id) &&
    Boolean(startTime ?? start_time)
  );
}

/** A download holds `{trace, observations}`, the API a trace with its observations, and a batch export one a row. */
function entriesIn(record: Json): JsonObject[] {
  if (!isJsonObject(record)) return [];
  if (isObservation(record)) return [record];
  if (Array.isArray(record.data)) return record.data.flatMap(entriesIn);
  const { observations: listed, ...trace } = { ...objectAt(record.trace), ...record };
  const observations = listAt(listed).filter(isObservation).map(objectAt);
  const [first] = observations;
  if (!first) return [];
  return [
    { id: firstOf(first, ['traceId', 'trace_id']) ?? null, ...trace, trace: null },
    ...observations,
  ];
}

function piecesOf(record: Json): TracePiece[] {
  return entriesIn(record).map((value) => ({
    trace: asText(firstOf(value, ['traceId', 'trace_id', 'id'])),
    session: asText(firstOf(value, ['sessionId', 'session_id'])) || undefined,
    isAgentWork: ['GENERATION', 'TOOL', 'AGENT'].includes(asText(value.type)),
    value,
  }));
}

export const langfuse: Format = {
  name: 'langfuse',
  piecesOf,
  recognises: (records) => records.some((record) => entriesIn(record).length > 0),
  reader: () => read,
};
