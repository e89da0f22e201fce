import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import { firstOf, listAt, objectAt, unquoted } from '../fields';
import { chatMessagesOf, isMessage } from './messages';
import { roleNamed } from './roles';

/** A list of messages, somewhere in a record. */
export interface MessageList {
  /** The keys that lead to it, joined by dots. */
  path: string;
  /** The objects that it lies in, the outermost first. */
  holders: JsonObject[];
  messages: Json[];
}

export function bareList(messages: Json, header: JsonObject = {}): MessageList {
  return { path: '', holders: [header], messages: listAt(messages) };
}

const DEEPEST = 4;
/** This many messages are tried, so that a misspelt first message does not hide the rest. */
const MESSAGES_TO_TRY = 20;
const BODY = ['content', 'parts', 'tool_calls', 'text', 'message'];

function isKnownMessage(value: Json): boolean {
  const message = objectAt(value);
  // A list of people may also have `role` fields, so a message must have content too.
  const saysSomething = firstOf(message, BODY) !== undefined;
  return isMessage(value) && saysSomething && roleNamed(message.role) !== undefined;
}

export function isMessageList(list: readonly Json[]): boolean {
  return chatMessagesOf(list.slice(0, MESSAGES_TO_TRY)).some(isKnownMessage);
}

/** Every list of messages in an object. A database may have stored one as text. */
export function messageListsIn(record: JsonObject, depth = 1): MessageList[] {
  return Object.entries(record).flatMap(([key, stored]): MessageList[] => {
    const value = unquoted(stored);
    if (Array.isArray(value))
      return isMessageList(value) ? [{ path: key, holders: [record], messages: value }] : [];
    if (!isJsonObject(value) || depth === DEEPEST) return [];
    return messageListsIn(value, depth + 1).map(({ path, holders, messages }) => ({
      path: `${key}.${path}`,
      holders: [record, ...holders],
      messages,
    }));
  });
}

export function startsWith(list: readonly Json[], start: readonly Json[]): boolean {
  return (
    start.length <= list.length &&
    start.every((message, position) => JSON.stringify(message) === JSON.stringify(list[position]))
  );
}

/**
 * The lists that could be the conversation. Lists with a user message are preferred, and a prefix
 * of the longest list is dropped.
 */
export function likelyLists(lists: readonly MessageList[]): MessageList[] {
  const withUser = lists.filter(({ messages }) =>
    chatMessagesOf(messages).some((message) => roleNamed(objectAt(message).role) === 'user'),
  );
  const likely = withUser.length > 0 ? withUser : lists;
  const [longest] = likely.toSorted((a, b) => b.messages.length - a.messages.length);
  return likely.filter(
    (list) => list === longest || !startsWith(longest?.messages ?? [], list.messages),
  );
}
