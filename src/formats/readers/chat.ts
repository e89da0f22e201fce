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

/** A response's id names only one answer, so it comes after the wrappers'. */
function idOf({ path, holders, messages }: MessageList): string | undefined {
  const otherKeys = [...OTHER_ID_KEYS, ...path.split('.').map((key) => `${key}_id`)];
  const places = [...holders, objectAt(holders[0]?.response)].flatMap((holder) => [
    holder,
    objectAt(holder.metadata),
    objectAt(objectAt(holder.config).configurable),
  ]);
  const idUnder = (keys: readonly string[]): string | undefined =>
    firstRunId(places.flatMap((place) => keys.map((key) => place[key])));
  return idUnder(ID_KEYS) ?? conversationIdOf(messages[0]) ?? idUnder(otherKeys);
}

/** ShareGPT keeps its tools as text, which may be empty, and Vercel's SDK keeps them by name. */
function toolListOf(stored: Json | undefined): Json {
  const tools = unquoted(stored) ?? '';
  if (!isJsonObject(tools)) return tools === '' ? null : tools;
  return Object.entries(tools).map(([name, tool]) => ({ name, ...objectAt(tool) }));
}

/** The conversation and what stands around it, under the names that `runRecord` reads. */
function fieldsOf(list: MessageList): JsonObject {
  const response = objectAt(list.holders[0]?.response);
  const fields = list.holders.reduce((outer, inner) => ({ ...outer, ...inner }), response);
  // Gemini's SDK and Bedrock keep these apart from the messages.
  const settings = { ...objectAt(fields.config), ...objectAt(fields.toolConfig), ...fields };
  const system = firstOf(settings, SYSTEM_KEYS) ?? null;
  const answerer = list.messages.map(objectAt).find(({ model_name }) => model_name)?.model_name;
  return {
    ...fields,
    id: idOf(list) ?? null,
    system: objectAt(system).parts ?? system,
    tools: toolListOf(settings.tools),
    model:
      asText(firstOf(fields, ['model', 'modelId'])) || asText(response.model ?? answerer) || null,
    messages: list.messages,
  };
}

/** A system message after the agent's first turn is a notice, and no policy. */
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
      .filter(({ index, answers }) => !run.messages[answers?.index ?? index]?.bySubagent)
      .map((message) => ({
        ...toChatMessage(run, message),
        ...(message.answers?.result?.rejected && { error: { message: message.text } }),
      })),
  };
}
