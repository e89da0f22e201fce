import * as z from 'zod/v4';
import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import type { Role } from '../../transcript/run';
import { anyJson, asText, jsonObject, listAt, objectAt } from '../fields';
import { callOf, isContent, kindOf, partsOf, type Part } from './parts';

const ROLES = {
  system: 'system',
  developer: 'system',
  user: 'user',
  human: 'user',
  assistant: 'assistant',
  ai: 'assistant',
  model: 'assistant',
  tool: 'tool',
  function: 'tool',
} as const satisfies Record<string, Role>;

export function isRole(name: Json | undefined): name is keyof typeof ROLES {
  return typeof name === 'string' && Object.hasOwn(ROLES, name);
}

const fields = z.object({
  role: z.enum(Object.keys(ROLES) as (keyof typeof ROLES)[]),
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
});

type Fields = z.infer<typeof fields>;

function joined(earlier: string | undefined, text: string): string {
  return earlier ? `${earlier}\n${text}` : text;
}

/** One message for each result, and one for each stretch of other parts. */
function draftsOf(role: Role, parts: readonly Part[]): MessageDraft[] {
  const drafts: MessageDraft[] = [];
  let current: MessageDraft | undefined;
  for (const part of parts) {
    if (part.kind === 'result') {
      drafts.push({ role: 'tool', text: part.text, callId: part.callId, isError: part.isError });
      current = undefined;
      continue;
    }
    if (!current) drafts.push((current = { role, text: '' }));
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
  // Some frameworks give calls the tool's role, as well as results.
  const drafts = draftsOf(
    role === 'tool' && parts.some(({ kind }) => kind === 'call') ? 'assistant' : role,
    parts,
  );
  return drafts.length > 0 ? drafts : [{ role, text: '' }];
}

/** Tracers may list the same calls both among the parts and beside them. */
function merged(inParts: readonly CallDraft[], beside: readonly CallDraft[]): CallDraft[] {
  const names = new Set(inParts.map(({ name }) => name));
  return [...inParts, ...beside.filter(({ name }) => !names.has(name))];
}

/** Adds the fields that a message has outside its `content`, such as its calls and reasoning. */
function completed(draft: MessageDraft, source: Fields): MessageDraft {
  const { error } = source;
  if (draft.role === 'tool') {
    draft.callId ??= asText(source.tool_call_id) || undefined;
    draft.isError ??= Boolean(error);
    draft.text ||= asText(objectAt(error).message ?? error);
    return draft;
  }
  const reasoning = source.reasoning_content ?? source.reasoning;
  if (typeof reasoning === 'string') draft.reasoning ??= reasoning;
  draft.calls = draft.calls ? merged(draft.calls, callsIn(source)) : callsIn(source);
  return draft;
}

function draftsOfMessages(sources: readonly Fields[]): MessageDraft[] {
  const drafts: MessageDraft[] = [];
  for (const source of sources) {
    const role = ROLES[source.role];
    const own = draftsOfContent(
      role,
      source.parts ?? source.content ?? source.refusal ?? objectAt(source.audio).transcript,
    );
    const last = own.findLast((draft) => draft.role === role);
    for (const draft of own) drafts.push(draft === last ? completed(draft, source) : draft);
    if (!last && source.tool_calls?.length) drafts.push(completed({ role, text: '' }, source));
  }
  return drafts;
}

function lacksRole(value: Json | undefined): value is JsonObject {
  return isJsonObject(value) && !value.role && typeof value.type === 'string';
}

/** A Responses item that is no message is a call, a result or reasoning by itself. */
export function isItem(value: Json | undefined): boolean {
  return lacksRole(value) && kindOf(value) !== undefined;
}

export function isMessage(value: Json | undefined): boolean {
  return isJsonObject(value) && typeof value.role === 'string' && !('messages' in value);
}

function asMessage(value: unknown): unknown {
  const item = value as Json;
  if (!lacksRole(item)) return item;
  // An item of an unknown type is shown by its type's name, and is not treated as said by the user
  // or the agent.
  return { role: isItem(item) ? 'assistant' : 'system', content: [item] };
}

/**
 * Messages in any dialect: OpenAI's chat, legacy and Responses forms, Anthropic's, Gemini's,
 * Inspect's and OpenTelemetry's. A message that holds several tool results becomes several.
 */
export const messageList = z.array(z.preprocess(asMessage, fields)).transform(draftsOfMessages);

export function systemPrompt(messages: readonly MessageDraft[]): string | undefined {
  return messages.find((message) => message.role === 'system')?.text;
}
