import * as z from 'zod/v4';
import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import type { Role } from '../../transcript/run';
import { anyJson, asText, firstOf, jsonObject, listAt, objectAt } from '../fields';
import { named } from '../not-understood';
import { withInlineResultsSplit } from './inline-results';
import { callOf, isContent, kindOf, partsOf, type Part } from './parts';
import { dialectOf } from './registry';
import { roleNamed } from './roles';
import { withResultsFromUser } from './text-results';

const fields = z.object({
  role: z.string(),
  name: anyJson,
  content: anyJson,
  parts: anyJson,
  refusal: z.string().nullish(),
  audio: anyJson,
  reasoning_content: z.string().nullish(),
  reasoning: anyJson,
  tool_calls: z.array(jsonObject).nullish(),
  function_call: jsonObject.nullish(),
  tool_call_id: anyJson,
  error: anyJson,
  is_error: anyJson,
  status: anyJson,
  is_rewound: anyJson,
  untold_simulated: anyJson,
});

type Fields = z.infer<typeof fields>;

const FAILED = /^(?:error|failed)$/;

function joined(earlier: string | undefined, text: string): string {
  return earlier ? `${earlier}\n${text}` : text;
}

function addUnknown(draft: MessageDraft, what: string): void {
  (draft.notUnderstood ??= []).push(what);
}

/** Makes one message for each result, and one for each sequence of other parts. */
function draftsOf(role: Role, parts: readonly Part[]): MessageDraft[] {
  const drafts: MessageDraft[] = [];
  let current: MessageDraft | undefined;
  for (const part of parts) {
    if (part.kind === 'result') {
      const { text, callId, callName, isError } = part;
      drafts.push({ role: 'tool', text, callId, callName, isError });
      current = undefined;
      continue;
    }
    if (!current) drafts.push((current = { role, text: '' }));
    if (part.kind === 'text' && part.unknown) addUnknown(current, part.unknown);
    if (part.kind === 'text') current.text = joined(current.text, part.text);
    else if (part.kind === 'call') (current.calls ??= []).push(part.call);
    else current.reasoning = joined(current.reasoning, part.text) || undefined;
  }
  return drafts;
}

function callsIn({ tool_calls, function_call }: Fields): CallDraft[] {
  if (tool_calls?.length) return tool_calls.map(callOf);
  return function_call ? [callOf(function_call)] : [];
}

function draftsOfContent(role: Role, content: Json | undefined): MessageDraft[] {
  const isParts = role === 'tool' ? isContent(content) : Array.isArray(content);
  if (!isParts) return [{ role, text: asText(content) }];
  const parts = listAt(content).flatMap(partsOf);
  // Some frameworks log calls under the role `tool`. Those are the agent's.
  const drafts = draftsOf(
    role === 'tool' && parts.some(({ kind }) => kind === 'call') ? 'assistant' : role,
    parts,
  );
  return drafts.length > 0 ? drafts : [{ role, text: '' }];
}

/** Tracers may list a call both in `content` and in `tool_calls`, so duplicates are dropped. */
function merged(inParts: readonly CallDraft[], beside: readonly CallDraft[]): CallDraft[] {
  const names = new Set(inParts.map(({ name }) => name));
  return [...inParts, ...beside.filter(({ name }) => !names.has(name))];
}

/** Adds the fields that a message has outside its `content`, such as its calls and reasoning. */
function complete(draft: MessageDraft, source: Fields): MessageDraft {
  const { error } = source;
  if (draft.role === 'tool') {
    draft.callId ??= asText(source.tool_call_id) || undefined;
    draft.callName ??= asText(source.name) || undefined;
    draft.isError ??=
      Boolean(error) || source.is_error === true || FAILED.test(asText(source.status));
    draft.text ||= asText(objectAt(error).message ?? error);
    return draft;
  }
  const reasoning = source.reasoning_content ?? source.reasoning;
  if (typeof reasoning === 'string') draft.reasoning ??= reasoning;
  draft.calls = draft.calls ? merged(draft.calls, callsIn(source)) : callsIn(source);
  return draft;
}

/**
 * An unknown role is inferred from the message's calls or call id. Failing that, it is treated as a
 * system message.
 */
function roleOf(source: Fields, latestCalls: readonly CallDraft[]): Role {
  const role = roleNamed(source.role);
  if (role !== undefined && role !== 'user') return role;
  if (source.tool_call_id || latestCalls.some(({ name }) => name === source.name)) return 'tool';
  return role ?? (callsIn(source).length > 0 ? 'assistant' : 'system');
}

function draftsOfMessage(source: Fields, role: Role): MessageDraft[] {
  const content = source.parts ?? source.content ?? source.refusal;
  const drafts = draftsOfContent(role, content ?? objectAt(source.audio).transcript);
  const last = drafts.findLast((draft) => draft.role === role);
  if (last) complete(last, source);
  else if (source.tool_calls?.length) drafts.push(complete({ role, text: '' }, source));

  for (const draft of drafts)
    if (draft.calls?.some(({ name }) => name === '')) addUnknown(draft, 'tool call with no name');
  const [first] = drafts;
  if (first && roleNamed(source.role) === undefined) {
    addUnknown(first, named('role', source.role));
    if (role === 'system') first.text = `[${source.role}] ${first.text}`;
  }
  const isEmpty = first && !first.text && !first.calls?.length && !first.reasoning;
  if (isEmpty && source.content === undefined && content === undefined)
    addUnknown(first, 'message with no "content"');
  return drafts;
}

function draftsOfMessages(sources: readonly Fields[]): MessageDraft[] {
  const drafts: MessageDraft[] = [];
  let latestCalls: CallDraft[] = [];
  for (const source of sources) {
    for (const draft of draftsOfMessage(source, roleOf(source, latestCalls))) {
      if (draft.calls) latestCalls = draft.calls;
      if (source.is_rewound === true) draft.isOutsideConversation = true;
      if (source.untold_simulated === true) draft.isSimulated = true;
      drafts.push(draft);
    }
  }
  return withResultsFromUser(drafts);
}

function isBareBlock({ role, type }: JsonObject): boolean {
  return !role && typeof type === 'string';
}

/**
 * Whether a value is a call, a result or reasoning that stands alone, as items of OpenAI's
 * Responses API do.
 */
export function isItem(value: Json | undefined): boolean {
  return isJsonObject(value) && isBareBlock(value) && kindOf(value) !== undefined;
}

export function isMessage(value: Json | undefined): boolean {
  return isJsonObject(value) && typeof value.role === 'string' && !('messages' in value);
}

/** Keys that custom logs use in place of `content`. */
const OTHER_CONTENT = ['text', 'message', 'result', 'output'];

function asMessage(item: Json): Json {
  if (!isJsonObject(item)) return item;
  // An item of an unknown type is shown by its type's name, and is not treated as said by the user
  // or the agent.
  if (isBareBlock(item)) return { role: isItem(item) ? 'assistant' : 'system', content: [item] };
  const content = item.content === undefined ? firstOf(item, OTHER_CONTENT) : undefined;
  const calls = item.toolCalls ?? item.tool_call ?? item.function_calls;
  if (content === undefined && !calls && !item.toolCallId) return item;
  return {
    ...(content !== undefined && { content }),
    ...(calls && { tool_calls: [calls].flat() }),
    tool_call_id: item.toolCallId ?? null,
    ...item,
  };
}

/** A log may wrap each message, to keep its time beside it. */
function unwrapped(item: Json): Json {
  return isJsonObject(item) && !item.role && isJsonObject(item.message) ? item.message : item;
}

/** Converts messages of any dialect to the shape of a model API's messages. */
export function chatMessagesOf(list: readonly Json[]): Json[] {
  const messages = list.map(unwrapped);
  const dialect = dialectOf(messages);
  return dialect && messages.every(isJsonObject) ? dialect.toChat(messages) : messages;
}

function prepared(list: unknown): unknown {
  if (!Array.isArray(list)) return list;
  return withInlineResultsSplit(chatMessagesOf(list as Json[]).map(asMessage));
}

export function dialectNameOf(list: readonly Json[]): string | undefined {
  return dialectOf(list.map(unwrapped))?.name;
}

/**
 * Messages in any dialect: OpenAI's chat, legacy and Responses forms, Anthropic's, Inspect's,
 * OpenTelemetry's and those in `registry.ts`. A message that holds several tool results becomes
 * several.
 */
export const messageList = z.preprocess(prepared, z.array(fields)).transform(draftsOfMessages);

export function systemPrompt(messages: readonly MessageDraft[]): string | undefined {
  return messages.find(({ role, notUnderstood }) => role === 'system' && !notUnderstood?.length)
    ?.text;
}
