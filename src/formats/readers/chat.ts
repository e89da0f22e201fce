import * as z from 'zod/v4';
import type { MessageDraft } from '../../transcript/conversation';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import type { Run } from '../../transcript/run';
import { conversationIn } from '../dialects/exchange';
import { bareList, type MessageList } from '../dialects/message-lists';
import { messageList, systemPrompt } from '../dialects/messages';
import { resultText } from '../dialects/parts';
import { withTaggedCalls } from '../dialects/text-results';
import { toolSchemas } from '../dialects/tools';
import {
  anyJson,
  asText,
  firstOf,
  firstRunId,
  identifier,
  ifValid,
  numeric,
  objectAt,
  optional,
  outcomeOf,
  reward,
  unquoted,
} from '../fields';
import { readerOf, type RunDraft, type RunReader } from '../format';
import { modelParameters } from '../model-parameters';
import { rewardOf, toChatMessage } from '../writing';

// A conversation as a list of messages, in any of the dialects.

const runRecord = z.object({
  id: optional(z.string()),
  messages: messageList,
  system: anyJson,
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

const CONVERSATION_ID = /^(?:conversation|session|thread|chat)(?:_id|Id)$/;
const ID_KEYS = [
  'id',
  'conversation_id',
  'conversationId',
  'session_id',
  'sessionId',
  'thread_id',
  'threadId',
];
const OTHER_ID_KEYS = ['chat_id', 'chatId', 'run_id', 'runId', 'trace_id', 'traceId', 'uuid'];
const SYSTEM_KEYS = [
  'system',
  'instructions',
  'system_instruction',
  'systemInstruction',
  'system_prompt',
  'systemPrompt',
];

/** The id of the conversation that a message says it belongs to. */
export function conversationIdOf(message: Json | undefined): string | undefined {
  const entries = Object.entries(objectAt(message)).filter(([key]) => CONVERSATION_ID.test(key));
  return firstRunId(entries.map(([, id]) => id));
}

function idUnder(keys: readonly string[], holders: readonly JsonObject[]): string | undefined {
  for (const holder of holders) {
    for (const place of [holder, holder.metadata, objectAt(holder.config).configurable]) {
      const id = isJsonObject(place) ? firstRunId(keys.map((key) => place[key])) : undefined;
      if (id !== undefined) return id;
    }
  }
  return undefined;
}

/** The record's own ids are tried before the response's id, which names only one answer. */
function idOf({ path, holders, messages }: MessageList): string | undefined {
  const places = [...holders, objectAt(holders[0]?.response)];
  return (
    idUnder(ID_KEYS, places) ??
    conversationIdOf(messages[0]) ??
    idUnder([...OTHER_ID_KEYS, ...path.split('.').map((key) => `${key}_id`)], places)
  );
}

/** ShareGPT keeps its tools as text, which may be empty, and Vercel's SDK keeps them by name. */
function toolListOf(stored: Json | undefined): Json {
  const tools = unquoted(stored) ?? '';
  if (!isJsonObject(tools)) return tools === '' ? null : tools;
  return Object.entries(tools).map(([name, tool]) => ({ name, ...objectAt(tool) }));
}

/** Collects the messages and the surrounding fields under the names that `runRecord` expects. */
function fieldsOf(list: MessageList): JsonObject {
  const response = objectAt(list.holders[0]?.response);
  const fields: JsonObject = {};
  for (const holder of [response, ...list.holders]) Object.assign(fields, holder);
  // Gemini's SDK and Bedrock keep some settings apart from the messages.
  const config = objectAt(fields.config ?? fields.toolConfig);
  const system = firstOf(fields, SYSTEM_KEYS) ?? firstOf(config, SYSTEM_KEYS) ?? null;
  // Pydantic AI names the model on each answer.
  const answerer = response.model ?? objectAt(list.messages.at(-1)).model_name;
  return Object.assign(fields, {
    id: idOf(list) ?? null,
    system: objectAt(system).parts ?? system,
    tools: toolListOf(fields.tools ?? config.tools),
    model: asText(fields.model ?? fields.modelId) || asText(answerer) || null,
    messages: list.messages,
  });
}

/** A system message after the agent's first answer is a notice, and is not taken as the policy. */
function policyIn(messages: readonly MessageDraft[]): string | undefined {
  const asked = messages.findIndex(({ role }) => role === 'user');
  const answered = messages.findIndex(({ role }, at) => role === 'assistant' && at > asked);
  return systemPrompt(answered === -1 ? messages : messages.slice(0, answered));
}

function draftOf(run: z.infer<typeof runRecord>, record: Json): RunDraft {
  if (run.messages.length === 0 && objectAt(record).messages === undefined)
    throw new Error('it holds no messages');
  const task = run.task_id ?? run._ng_task_index;
  const { temperature = null, reasoning_effort = null, reasoning = null } = run;
  return {
    id: run.id,
    task,
    trial: run.trial ?? run._ng_rollout_index,
    outcome: outcomeOf(run.reward),
    earlyEnding: run.error?.message,
    brief: run.instruction,
    policy: resultText(run.system) || policyIn(run.messages),
    tools: run.tools ?? run.functions ?? [],
    harness: { initialState: task && `task ${task}` },
    agent: { model: run.model, ...modelParameters({ temperature, reasoning_effort, reasoning }) },
    messages: withTaggedCalls(run.messages),
  };
}

/** @param header What stands around a record that is a bare list of messages. */
export function chatReader(header: JsonObject): RunReader {
  const listOf = (record: Json): MessageList =>
    isJsonObject(record) ? conversationIn(record) : bareList(record, header);
  return readerOf(
    z.preprocess((record) => fieldsOf(listOf(record as Json)), runRecord),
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
      .filter(({ index, answers }) => !run.messages[answers?.index ?? index]?.isOutsideConversation)
      .map((message) => ({
        ...toChatMessage(run, message),
        ...(message.answers?.result?.rejected && { error: { message: message.text } }),
      })),
  };
}
