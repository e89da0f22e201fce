import * as z from 'zod/v4';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import {
  anyJson,
  asText,
  firstOf,
  firstRunId,
  listAt,
  objectAt,
  optional,
  unquoted,
} from '../fields';
import type { Format, RunDraft, TracePiece } from '../format';
import { modelParameters } from '../model-parameters';
import { named } from '../not-understood';
import {
  answerOf,
  CUT_OFF,
  describeUnreadRequest,
  isCutOff,
  promptOf,
  toolsOf,
} from '../traces/payloads';
import { runOfSteps } from '../traces/run-of-steps';
import { isVerdictName, withScores, type Score } from '../traces/scores';
import { isRealCall, millisecondsOf, toolNamedBy, type Step } from '../traces/step';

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
  type: optional(z.string().toUpperCase()),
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
});

const CALL_ID = ['gen_ai.tool.call.id', 'ai.toolCall.id', 'tool_call_id', 'toolCallId'];
const WORK_TYPES = ['GENERATION', 'TOOL', 'AGENT'];
const CHECK_TYPES = ['GUARDRAIL', 'EVALUATOR'];
const TYPES = [...WORK_TYPES, ...CHECK_TYPES, 'SPAN', 'EVENT', 'CHAIN', 'RETRIEVER', 'EMBEDDING'];

function notUnderstoodIn({ type, input, output }: z.infer<typeof entry>): string[] {
  if (type === undefined) return [];
  if (!TYPES.includes(type)) return [named('observation type', type)];
  return type === 'GENERATION' && [input, output].map(unquoted).some(isCutOff) ? [CUT_OFF] : [];
}

function stepOf(source: z.infer<typeof entry>): Step {
  const { id, type, input, output } = source;
  const metadata = objectAt(unquoted(source.metadata));
  const attributes = objectAt(metadata.attributes);
  const start = millisecondsOf(source.startTime ?? source.timestamp ?? '');
  const step = {
    trace: source.traceId ?? id,
    id: type === undefined ? 'trace' : id,
    parent: source.parentObservationId,
    name: source.name,
    start,
    end: source.endTime === undefined ? Infinity : millisecondsOf(source.endTime),
    error: source.level === 'ERROR' ? (source.statusMessage ?? 'error') : undefined,
    isAgent: type === 'AGENT',
    isCheck: CHECK_TYPES.includes(type ?? ''),
    notUnderstood: notUnderstoodIn(source),
  };
  const isUnknownModelWork = type !== undefined && !TYPES.includes(type) && source.model;
  if (type === 'GENERATION' || isUnknownModelWork) {
    const agent = {
      model: source.model ?? source.providedModelName,
      ...modelParameters(source.modelParameters),
    };
    const { instructions, tools } = objectAt(unquoted(output));
    const prompt = promptOf(input, instructions);
    return {
      ...step,
      notUnderstood: [...step.notUnderstood, ...describeUnreadRequest(input, prompt)],
      model: {
        input: prompt,
        output: answerOf(output),
        tools: toolsOf(input, tools ?? attributes['gen_ai.tool.definitions']),
        agent,
      },
    };
  }
  const [request, answer] = [asText(unquoted(input)), asText(unquoted(output))];
  if (type !== 'TOOL' || !isRealCall(source.name ?? '')) return { ...step, request, answer };
  const call = {
    id: asText(firstOf({ ...metadata, ...attributes }, CALL_ID)) || undefined,
    name: asText(
      firstOf(attributes, ['gen_ai.tool.name', 'ai.toolCall.name']) ??
        toolNamedBy(source.name ?? ''),
    ),
    argumentsText: request,
  };
  return {
    ...step,
    end: source.endTime === undefined ? start : step.end,
    tool: { call, result: answer },
  };
}

function isScore(row: JsonObject): boolean {
  return 'name' in row && firstOf(row, ['dataType', 'data_type']) !== undefined;
}

function scoreOf(row: JsonObject): Score {
  const { name, value, stringValue, dataType, timestamp } = inCamelCase(row);
  // A categorical score's number is only its index in a list, so its label is used.
  const isLabel = dataType === 'CATEGORICAL';
  return {
    name: asText(name),
    value: isLabel ? (stringValue ?? value) : (value ?? stringValue),
    time: millisecondsOf(asText(timestamp)),
  };
}

/** A batch export has a column for each score's name, which lists that score's values. */
function scoresIn(row: JsonObject): Score[] {
  if (isScore(row)) return [scoreOf(row)];
  const time = millisecondsOf(asText(firstOf(row, ['timestamp', 'startTime', 'start_time'])));
  const columns = [
    ...Object.entries(row).filter(([name]) => isVerdictName(name)),
    ...Object.entries(objectAt(row.scores)),
  ];
  return [
    ...listAt(row.scores).filter(isJsonObject).map(scoreOf),
    ...columns.flatMap(([name, values]) =>
      [values ?? []].flat().map((value) => ({ name, value, time })),
    ),
  ];
}

function read(record: Json): RunDraft {
  const rows = listAt(record).map(objectAt);
  const entries = z.array(entry).parse(rows.filter((row) => !isScore(row)).map(inCamelCase));
  const steps = entries.map(stepOf);
  return {
    ...withScores(runOfSteps(steps), rows.flatMap(scoresIn)),
    id: firstRunId([...entries.map(({ sessionId }) => sessionId), steps[0]?.trace]),
  };
}

function isObservation(value: Json): boolean {
  const { type, traceId, trace_id, startTime, start_time } = objectAt(value);
  return (
    /^(?:[A-Z]+|generation)$/.test(asText(type)) &&
    Boolean(traceId ?? trace_id) &&
    Boolean(startTime ?? start_time)
  );
}

/** Chat logs have an `input` and an `output` too, so a trace must have more of its own fields. */
function isTrace(record: JsonObject): boolean {
  const row = inCamelCase(record);
  return (
    ['id', 'timestamp', 'name', 'input', 'output'].every((key) => key in row) &&
    ['tags', 'projectId', 'htmlPath', 'bookmarked'].some((key) => key in row) &&
    !('messages' in row)
  );
}

/**
 * Reads three shapes: a download is `{trace, observations}`, the API gives a trace with its
 * observations inside, and a batch export has one entry on each row.
 */
function entriesIn(record: Json): JsonObject[] {
  if (!isJsonObject(record)) return [];
  if (isObservation(record)) return [record];
  if (Array.isArray(record.data)) return record.data.flatMap(rowsIn);
  const { observations: listed, ...trace } = { ...objectAt(record.trace), ...record };
  const first = listAt(listed).filter(isJsonObject).find(isObservation);
  if (!first) return isTrace(trace) ? [{ ...trace, trace: null }] : [];
  const traceId = firstOf(first, ['traceId', 'trace_id']) ?? null;
  const observations = listAt(listed)
    .filter(isJsonObject)
    .map((each) => (isObservation(each) ? each : { traceId, type: 'none', ...each }));
  return [{ id: traceId, ...trace, trace: null }, ...observations];
}

function rowsIn(record: Json): JsonObject[] {
  return isJsonObject(record) && isScore(record) ? [record] : entriesIn(record);
}

function piecesOf(record: Json): TracePiece[] {
  const rows = rowsIn(record);
  const hasObservations = rows.some(isObservation);
  return rows.map((value) => {
    const type = asText(value.type).toUpperCase();
    const isBareTrace = !hasObservations && firstOf(value, ['input', 'output']) !== undefined;
    const unknownType = type && !TYPES.includes(type) ? named('observation type', type) : undefined;
    return {
      trace: asText(firstOf(value, ['traceId', 'trace_id', 'id'])),
      session: asText(firstOf(value, ['sessionId', 'session_id'])) || undefined,
      isAgentWork: WORK_TYPES.includes(type) || isBareTrace,
      description: isScore(value) ? named('score', asText(value.name)) : unknownType,
      value,
    };
  });
}

export const langfuse: Format = {
  name: 'langfuse',
  piecesOf,
  recognises: (records) => records.flatMap(entriesIn).some((row) => !isScore(row)),
  reader: () => read,
};
