import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import { excerpt } from '../../transcript/text';
import { firstOf, listAt, objectAt } from '../fields';
import { likelyLists, messageListsIn, startsWith, type MessageList } from './message-lists';
import { isMessage } from './messages';

// Finds the conversation in a record: a request and its response, or a list under any key.

const REQUEST_KEYS = ['responses_create_params', 'request'];
const INPUT_KEYS = ['messages', 'contents', 'history', 'input', 'items'];
/** Where `withChosenList` notes the user's choice. */
const CHOICE_KEY = 'untold_messages_key';

/** What a response of any model's API adds to the conversation. */
function answerIn(response: JsonObject): Json[] {
  if (isMessage(response)) return [response];
  if (isJsonObject(response.body)) return answerIn(response.body);
  const { content } = objectAt(listAt(response.candidates)[0]);
  if (content) return [{ role: 'model', ...objectAt(content) }];
  const { message } = objectAt(listAt(response.choices)[0] ?? response.output);
  return isJsonObject(message) ? [message] : listAt(response.output);
}

/**
 * Reads a response that is a plain string, unless the input already ends with the agent's message.
 */
function textAnswerIn({ response }: JsonObject, input: Json | undefined): Json[] {
  const isNew = typeof response === 'string' && objectAt(listAt(input).at(-1)).role !== 'assistant';
  return input && isNew ? [{ role: 'assistant', content: response }] : [];
}

/** The messages under the keys that the models' APIs use, followed by the response's. */
export function exchangeIn(record: JsonObject): MessageList {
  const requestKey = REQUEST_KEYS.find((key) => isJsonObject(record[key]));
  const request = requestKey === undefined ? record : objectAt(record[requestKey]);
  const inputKey = INPUT_KEYS.find((key) => (request[key] ?? null) !== null);
  const input = firstOf(request, INPUT_KEYS);
  const answer = [...answerIn(objectAt(record.response ?? record)), ...textAnswerIn(record, input)];
  const isPrompt = typeof input === 'string' && answer.length > 0;
  const asked = isPrompt ? [{ role: 'user', content: input }] : listAt(input);
  return {
    path: [requestKey, inputKey].filter(Boolean).join('.'),
    holders: request === record ? [record] : [record, request],
    // If the output already starts with the input, as a LangGraph state does, the input is not
    // added again.
    messages: startsWith(answer, asked) ? answer : [...asked, ...answer],
  };
}

/** Each list that could be the record's conversation. */
export function conversationsIn(record: JsonObject): MessageList[] {
  const exchange = exchangeIn(record);
  const input = firstOf(exchange.holders.at(-1) ?? record, INPUT_KEYS);
  const answer = answerIn(objectAt(record.response ?? record));
  const isCertain = exchange.path.endsWith('messages') || answer.length > 0;
  if (Array.isArray(input) && isCertain) return [exchange];
  const lists = messageListsIn(record).filter(({ messages }) => messages !== answer);
  const likely = likelyLists(lists).map((list) => (list.messages === input ? exchange : list));
  return likely.length > 0 ? likely : [exchange];
}

function listAtPath(record: JsonObject, path: Json | undefined): MessageList | undefined {
  return path ? messageListsIn(record).find((list) => list.path === path) : undefined;
}

/** Throws, naming the lists, if several could be meant and the user has chosen none. */
export function conversationIn(record: JsonObject): MessageList {
  const chosen = listAtPath(record, record[CHOICE_KEY]);
  if (chosen) return chosen;
  const [first = exchangeIn(record), ...others] = conversationsIn(record);
  if (others.length === 0) return first;
  const paths = excerpt([first, ...others].map(({ path }) => `"${path}"`).join(', '), 200);
  throw new Error(
    `several lists could be its conversation: ${paths}. Set "messagesKey" to one of them in untold.config.json`,
  );
}

/**
 * Adds the user's `messagesKey` to the record if it changes which list is read. Stored results are
 * keyed by a hash of the record, so the results for one list are never shown for another.
 */
export function withChosenList(record: Json, path: string): Json {
  if (!isJsonObject(record) || !listAtPath(record, path)) return record;
  const isDefault = conversationsIn(record).every((list) => list.path === path);
  return isDefault ? record : { ...record, [CHOICE_KEY]: path };
}
