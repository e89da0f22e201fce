import * as z from 'zod/v4';
import { groupBy } from '../../transcript/group-by';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import { isMessageList } from '../dialects/message-lists';
import { chatMessagesOf, messageList, systemPrompt } from '../dialects/messages';
import { resultText } from '../dialects/parts';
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
} from '../fields';
import type { Format, RunDraft, TracePiece } from '../format';
import { modelParameters } from '../model-parameters';
import { answerOf, promptOf, toolsOf } from '../traces/payloads';
import { runOfSteps } from '../traces/run-of-steps';
import { withScores, type Score } from '../traces/scores';
import { millisecondsOf, type ModelWork, type Step } from '../traces/step';

// LangSmith calls each span a run. Here it is a row, since a run is a whole conversation.

const THREAD_KEYS = ['thread_id', 'session_id', 'conversation_id'];
const ROW_LISTS = ['runs', 'post', 'patch'];
const WORK = ['llm', 'tool'];

const text = optional(z.string());
const fields = ifValid(jsonObject).transform((value) => value ?? {});

const row = z.object({
  id: z.string(),
  trace_id: z.string(),
  parent_run_id: text,
  run_type: text,
  name: text,
  start_time: anyJson,
  end_time: anyJson,
  error: text,
  inputs: fields,
  outputs: fields,
  extra: fields,
  feedback_stats: fields,
});

type Row = z.infer<typeof row>;

function threadOf(extra: Json | undefined): string | undefined {
  const metadata = objectAt(objectAt(extra).metadata);
  return firstRunId(THREAD_KEYS.map((key) => metadata[key]));
}

/** LangChain batches its requests, so a conversation may be a list in a list. */
function messagesIn(messages: Json | undefined): Json[] {
  return chatMessagesOf(listAt(messages).flat());
}

function modelWorkOf({ inputs, outputs, extra }: Row): ModelWork {
  const settings = { ...inputs, ...objectAt(extra.invocation_params) };
  const model =
    objectAt(extra.metadata).ls_model_name ?? firstOf(settings, ['model', 'model_name']);
  const [{ message } = {}] = listAt(outputs.generations).flat().map(objectAt);
  const request = inputs.messages ? { ...inputs, messages: messagesIn(inputs.messages) } : inputs;
  return {
    input: promptOf(inputs.prompts ?? request),
    output: message ? messageList.parse([message]) : answerOf(outputs.output ?? outputs),
    tools: toolsOf(settings, undefined),
    agent: { model: asText(model) || undefined, ...modelParameters(settings) },
  };
}

/** LangSmith wraps a value that is not an object in an object with one key. This unwraps it. */
function bare(values: JsonObject, key: string): Json | undefined {
  return Object.keys(values).every((each) => each === key) ? values[key] : values;
}

function toolStepOf(source: Row, step: Step): Step {
  const output = bare(source.outputs, 'output');
  // A tool in a graph may answer with an update to the state, which holds its message.
  const update = objectAt(objectAt(output).update).messages;
  const given = messagesIn(update ?? [output ?? null]).map(objectAt);
  const message = given.findLast((each) => 'tool_call_id' in each);
  const result = resultText(message ? message.content : output);
  const call = {
    id: asText(message?.tool_call_id ?? source.extra.tool_call_id) || undefined,
    name: source.name ?? '',
    argumentsText: asText(bare(source.inputs, 'input')),
  };
  return {
    ...step,
    error: message?.status === 'error' ? result : step.error,
    tool: { call, result },
  };
}

function stepOf(source: Row): Step {
  const start = millisecondsOf(asText(source.start_time));
  const step = {
    trace: source.trace_id,
    id: source.id,
    parent: source.parent_run_id,
    name: source.name,
    start,
    end: source.end_time ? millisecondsOf(asText(source.end_time)) : start,
    error: source.error,
  };
  if (source.run_type === 'llm') return { ...step, model: modelWorkOf(source) };
  if (source.run_type === 'tool') return toolStepOf(source, step);
  const [request, answer] = [bare(source.inputs, 'input'), bare(source.outputs, 'output')];
  return { ...step, request: asText(request), answer: asText(answer) };
}

/**
 * An export of only the top-level rows has no model calls, so the conversation is read from the
 * graph's state after each turn.
 */
function runOfStates(rows: readonly Row[]): RunDraft | undefined {
  if (rows.some(({ run_type = '' }) => WORK.includes(run_type))) return undefined;
  const all = rows
    .toSorted((a, b) => stepOf(a).start - stepOf(b).start)
    .flatMap(({ inputs, outputs }) => messagesIn(outputs.messages ?? inputs.messages));
  const distinct = [...groupBy(all, (message) => objectAt(message).id ?? message).values()];
  const messages = messageList.parse(distinct.map(([first]) => first));
  return isMessageList(all) ? { policy: systemPrompt(messages), messages } : undefined;
}

/**
 * The SDK sends part of a row when it starts and the rest when it ends, so the parts are merged.
 */
function merged(pieces: readonly JsonObject[]): JsonObject {
  const entries = pieces.flatMap((piece) => Object.entries(piece));
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

function scoresOf({ feedback_stats, start_time }: Row): Score[] {
  const time = millisecondsOf(asText(start_time));
  return Object.entries(feedback_stats).map(([name, stats]) => {
    return { name, value: objectAt(stats).avg, time };
  });
}

function read(record: Json): RunDraft {
  const pieces = groupBy(listAt(record).map(objectAt), ({ id }) => id);
  const rows = z.array(row).parse([...pieces.values()].map(merged));
  const scores = rows.flatMap(scoresOf);
  return {
    ...withScores(runOfStates(rows) ?? runOfSteps(rows.map(stepOf)), scores),
    id: firstRunId([...rows.map(({ extra }) => threadOf(extra)), rows[0]?.trace_id]),
  };
}

function rowsIn(record: Json, trace?: Json): JsonObject[] {
  if (!isJsonObject(record)) return [];
  const id = record.id ?? record.run_id;
  if (!id || !(record.run_type ?? record.dotted_order))
    return ROW_LISTS.flatMap((key) => listAt(record[key])).flatMap((each) => rowsIn(each));
  const { child_runs, ...own } = record;
  const trace_id = record.trace_id ?? trace ?? id;
  return [
    { ...own, id, trace_id },
    ...listAt(child_runs).flatMap((each) => rowsIn(each, trace_id)),
  ];
}

function piecesOf(record: Json): TracePiece[] {
  return rowsIn(record).map((value) => ({
    trace: asText(value.trace_id),
    session: threadOf(value.extra),
    isAgentWork: WORK.includes(asText(value.run_type)) || 'messages' in objectAt(value.outputs),
    value,
  }));
}

export const langSmith: Format = {
  name: 'langsmith',
  piecesOf,
  recognises: (records) =>
    records.some((record) => rowsIn(record).some((each) => 'inputs' in each)),
  reader: () => read,
};
