import * as z from 'zod/v4';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import type { Run } from '../../transcript/run';
import { isItem, isMessage, messageList, systemPrompt } from '../dialects/messages';
import { resultText } from '../dialects/parts';
import { toolSchemas } from '../dialects/tools';
import {
  anyJson,
  asText,
  firstOf,
  firstRunId,
  identifier,
  ifValid,
  listAt,
  numeric,
  objectAt,
  optional,
  outcomeOf,
  reward,
} from '../fields';
import { readerOf, type Format, type RunDraft, type RunReader } from '../format';
import { modelParameters } from '../model-parameters';
import { rewardOf, toChatMessage } from '../writing';

// A conversation as a model's API takes it: OpenAI's chat and Responses forms, and Anthropic's.

const runRecord = z.object({
  messages: messageList,
  system: anyJson,
  instructions: anyJson,
  tools: optional(toolSchemas),
  functions: optional(toolSchemas),
  model: optional(z.string()),
  temperature: anyJson,
  reasoning_effort: anyJson,
  reasoning: anyJson,
  task_id: optional(identifier),
  _ng_task_index: optional(identifier),
  trial: optional(numeric),
  _ng_rollout_index: optional(numeric),
  instruction: optional(z.string()),
  reward,
  error: ifValid(z.object({ message: z.string() })),
});

/** What a response of any of the three APIs adds to the conversation. */
export function answerIn(response: JsonObject): Json[] {
  if (isMessage(response)) return [response];
  if (isJsonObject(response.body)) return answerIn(response.body);
  const choice = objectAt(listAt(response.choices)[0]).message;
  return choice ? [choice] : listAt(response.output);
}

/** A response may be bare text, which some logs also keep as the last message. */
function textAnswerIn({ response }: JsonObject, input: Json | undefined): Json[] {
  const isNew = typeof response === 'string' && objectAt(listAt(input).at(-1)).role !== 'assistant';
  return isNew ? [{ role: 'assistant', content: response }] : [];
}

function requestIn(record: JsonObject): JsonObject {
  return objectAt(firstOf(record, ['responses_create_params', 'request']) ?? record);
}

const ID_KEYS = [
  'id',
  'conversation_id',
  'conversationId',
  'session_id',
  'sessionId',
  'thread_id',
  'threadId',
];

/** A response's id names only one answer, so it comes last. */
function idOf(record: JsonObject): string | undefined {
  const holders = [record, requestIn(record), objectAt(record.response)].flatMap((holder) => [
    holder,
    objectAt(holder.metadata),
  ]);
  return firstRunId(holders.flatMap((holder) => ID_KEYS.map((key) => holder[key])));
}

/** A record's request, with its response, if the record has one, at the end of `messages`. */
function exchangeIn(record: Json): JsonObject & { messages: Json[] } {
  if (!isJsonObject(record)) return { messages: listAt(record) };
  const request = requestIn(record);
  const response = objectAt(record.response ?? record);
  const input = firstOf(request, ['messages', 'history', 'input', 'items']);
  const answer = [...answerIn(response), ...(input ? textAnswerIn(record, input) : [])];
  const isPrompt = typeof input === 'string' && answer.length > 0;
  return {
    ...response,
    ...record,
    ...request,
    model: asText(request.model) || asText(response.model) || null,
    messages: [...(isPrompt ? [{ role: 'user', content: input }] : listAt(input)), ...answer],
  };
}

function draftOf(run: z.infer<typeof runRecord>, record: Json): RunDraft {
  if (run.messages.length === 0 && objectAt(record).messages === undefined)
    throw new Error('it holds no messages');
  const task = run.task_id ?? run._ng_task_index;
  const { temperature = null, reasoning_effort = null, reasoning = null } = run;
  return {
    id: idOf(objectAt(record)),
    task,
    trial: run.trial ?? run._ng_rollout_index,
    outcome: outcomeOf(run.reward),
    earlyEnding: run.error?.message,
    brief: run.instruction,
    policy: resultText(run.system ?? run.instructions) || systemPrompt(run.messages),
    tools: run.tools ?? run.functions ?? [],
    harness: { initialState: task && `task ${task}` },
    agent: { model: run.model, ...modelParameters({ temperature, reasoning_effort, reasoning }) },
    messages: run.messages,
  };
}

function reader(): RunReader {
  return readerOf(
    z.preprocess((record) => exchangeIn(record as Json), runRecord),
    draftOf,
  );
}

/** Any run can be written in OpenAI's chat form, whatever it was read from. */
export function writeChat(run: Run): JsonObject {
  const hasPolicy = run.policy === undefined || run.messages[0]?.role === 'system';
  return {
    task_id: run.task ?? null,
    trial: run.trial ?? 0,
    reward: rewardOf(run),
    instruction: run.brief ?? null,
    ...(!hasPolicy && { system: run.policy }),
    messages: run.messages
      .filter(({ index, answers }) => !run.messages[answers?.index ?? index]?.bySubagent)
      .map((message) => ({
        ...toChatMessage(run, message),
        ...(message.answers?.result?.rejected && { error: { message: message.text } }),
      })),
  };
}

const ANTHROPIC_BLOCK = /tool_use|tool_result|thinking/;
const RESPONSES_BLOCK = /^(?:input|output)_text$/;

function apiOf(record: Json): string | undefined {
  const exchange = exchangeIn(record);
  const { messages } = exchange;
  if (!isMessage(messages[0]) && !isItem(messages[0])) return undefined;
  const blocks = messages.flatMap((message) => listAt(objectAt(message).content));
  const has = (type: RegExp): boolean =>
    blocks.some((block) => type.test(asText(objectAt(block).type)));
  if (has(ANTHROPIC_BLOCK) || 'system' in exchange) return 'anthropic';
  const isResponses = messages.some(isItem) || has(RESPONSES_BLOCK) || 'input' in exchange;
  return isResponses ? 'openai-responses' : 'openai-chat';
}

const APIS = ['anthropic', 'openai-responses', 'openai-chat'];

/** One conversation a record. The three differ only in name, so a log may mix them. */
export const CONVERSATIONS = APIS.map((name): Format => ({
  name,
  messagesKey: name === 'openai-chat' ? 'messages' : undefined,
  recognises: (records) => records.some((record) => apiOf(record) === name),
  reader,
}));

/** One message a record. */
export const LOOSE_MESSAGES = APIS.map((name): Format => ({
  name,
  isOneRun: true,
  recognises: (records) => apiOf(records) === name,
  reader,
}));
