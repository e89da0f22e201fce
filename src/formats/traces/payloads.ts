import type { MessageDraft } from '../../transcript/conversation';
import { isJsonObject, parseStructure, type Json, type JsonObject } from '../../transcript/json';
import type { ToolSchema } from '../../transcript/run';
import { isItem, messageList } from '../dialects/messages';
import { isContent, resultText } from '../dialects/parts';
import { isRole, roleNamed } from '../dialects/roles';
import { toolSchemas } from '../dialects/tools';
import { asText, firstOf, listAt, objectAt, parsePayload, unquoted } from '../fields';
import { compiled } from '../format';
import { named } from '../not-understood';
import { partsPrintedIn } from './python-objects';

// A trace holds a model's request and answer in whatever shape the framework gave them.

const LISTS = ['messages', 'contents', 'input', 'prompt', 'output'];
const ALTERNATIVES = ['choices', 'candidates', 'generations'];
const BODY = ['content', 'tool_calls', 'tool_call_id'];
const INSTRUCTIONS = ['system', 'instructions', 'system_instruction', 'systemInstruction'];
const OPENS_MESSAGES = /^\s*[[{].*["'](?:role|parts|messages)["']\s*:/s;

type Speaker = 'user' | 'assistant';

/** LangChain logs each tool's definition as a message. */
function isDefinition({ role, content }: JsonObject): boolean {
  return role === 'tool' && objectAt(unquoted(content)).type === 'function';
}

function tidy(message: JsonObject, speaker: Speaker): JsonObject {
  const given = message.role ?? (isRole(message.type) ? message.type : speaker);
  const blocks = unquoted(message.content);
  return {
    ...objectAt(message.additional_kwargs),
    ...message,
    role: asText(given),
    content: isContent(blocks) ? blocks : (message.content ?? null),
  };
}

function messagesInObject(object: JsonObject, speaker: Speaker): JsonObject[] {
  if (isItem(object)) return [object];
  if ('toolName' in object) return [{ type: 'tool-call', ...object }];
  // A structured answer may have a `role` or a `message` of its own.
  const hasRole =
    isRole(object.role) || (Boolean(object.role) && BODY.some((key) => key in object));
  if (hasRole || 'parts' in object || isRole(object.type)) return [tidy(object, speaker)];
  const inner =
    firstOf(object, speaker === 'user' ? LISTS : LISTS.slice(-1)) ??
    listAt(firstOf(object, ALTERNATIVES))[0] ??
    [object.message, object.kwargs].find(isJsonObject) ??
    ('finish_reason' in object ? object.message : undefined) ??
    (speaker === 'assistant' ? firstOf(object, ['content', 'text']) : undefined);
  const isWrapper = !('tool_calls' in object);
  return isWrapper ? rawMessagesIn(inner, speaker) : [tidy(object, speaker)];
}

function isMessageText(value: Json | undefined): value is string {
  return typeof value === 'string' && OPENS_MESSAGES.test(value.slice(0, 200));
}

/** Messages may be written as JSON, or as Python prints them. */
function decoded(payload: Json | undefined): Json | undefined {
  const value = unquoted(payload);
  return isMessageText(value) ? (parseStructure(value) ?? value) : value;
}

/** Whether a payload is messages whose end was lost to a tracer's limit on length. */
export function isCutOff(payload: Json | undefined): boolean {
  return isMessageText(payload) && (parsePayload(payload) ?? parseStructure(payload)) === undefined;
}

export const CUT_OFF = "messages that the tracer's length limit cut off";

function rawMessagesIn(payload: Json | undefined, speaker: Speaker): JsonObject[] {
  const value = decoded(payload);
  if (isCutOff(value)) return [];
  if (isJsonObject(value)) {
    const messages = messagesInObject(value, speaker);
    // A structured answer is the reply itself.
    const isAnswer =
      messages.length === 0 && speaker === 'assistant' && Object.keys(value).length > 0;
    return isAnswer ? [{ role: speaker, content: asText(value) }] : messages;
  }
  if (!Array.isArray(value))
    return asText(value) === '' ? [] : [{ role: speaker, content: asText(value) }];
  const isBlocks = isContent(value) && value.every((block) => !block.role);
  return isBlocks
    ? [{ role: speaker, content: value }]
    : value.flatMap((each) => {
        const messages = rawMessagesIn(each, speaker);
        // An item of an unknown type is passed on, to be shown and counted.
        const isUnknown = messages.length === 0 && typeof objectAt(each).type === 'string';
        return isUnknown ? [objectAt(each)] : messages;
      });
}

/** Names a request that holds something, and in which no message was found. */
export function describeUnreadRequest(
  payload: Json | undefined,
  found: readonly MessageDraft[],
): string[] {
  const keys = Object.keys(objectAt(unquoted(payload)));
  const isUnread = keys.length > 0 && !keys.some((key) => [...LISTS, 'role'].includes(key));
  return isUnread && found.every(({ role }) => role === 'system')
    ? [named('request with the keys', keys.join(', '))]
    : [];
}

function withPrintedObjectsRead(message: JsonObject): JsonObject {
  if (roleNamed(message.role) !== 'assistant') return message;
  const key = message.parts ? 'parts' : 'content';
  const parts = [message[key] ?? []].flat();
  const printed = parts.map((part) => {
    const text = isJsonObject(part) ? firstOf(part, ['text', 'content']) : part;
    return typeof text === 'string' ? partsPrintedIn(text) : undefined;
  });
  if (!printed.some(Boolean)) return message;
  return { ...message, [key]: parts.flatMap((part, position) => printed[position] ?? [part]) };
}

/** Some frameworks give a result the name of its tool as its role. */
function withRoleAsName(message: JsonObject): JsonObject {
  const { role } = message;
  return role && roleNamed(role) === undefined ? { name: role, ...message } : message;
}

/** A tracer that is told to keep no content still records each message's role. */
function draftsOf(messages: JsonObject[]): MessageDraft[] {
  if (messages.length === 0) return [];
  return compiled(messageList)
    .parse(messages.map(withPrintedObjectsRead).map(withRoleAsName))
    .filter(
      ({ role, text, calls, reasoning }) =>
        text !== '' || role === 'tool' || Boolean(calls?.length) || reasoning,
    );
}

export function answerOf(payload: Json | undefined): MessageDraft[] {
  return draftsOf(rawMessagesIn(payload, 'assistant'));
}

function settingsIn(payload: Json | undefined): JsonObject {
  const request = objectAt(unquoted(payload));
  return { ...objectAt(request.config), ...request };
}

export function promptOf(payload: Json | undefined, instructions?: Json): MessageDraft[] {
  const given = unquoted(instructions ?? firstOf(settingsIn(payload), INSTRUCTIONS));
  const system = resultText(objectAt(given).parts ?? given);
  const messages = draftsOf(rawMessagesIn(payload, 'user').filter((each) => !isDefinition(each)));
  return system === '' || messages[0]?.role === 'system'
    ? messages
    : [{ role: 'system', text: system }, ...messages];
}

/** The tools that a request offers, or else those in a list of definitions. */
export function toolsOf(payload: Json | undefined, definitions: Json | undefined): ToolSchema[] {
  const asMessages = listAt(unquoted(payload)).map(objectAt).filter(isDefinition);
  const lists = [
    settingsIn(payload).tools,
    unquoted(definitions),
    asMessages.map(({ content }) => content ?? null),
  ];
  const offered = lists.map(listAt).find((list) => list.length > 0);
  return offered ? (compiled(toolSchemas).safeParse(offered).data ?? []) : [];
}
