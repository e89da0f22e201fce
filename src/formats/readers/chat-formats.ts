import { isJsonObject, type Json } from '../../transcript/json';
import { memoize } from '../../transcript/memoize';
import { conversationsIn, exchangeIn, withChosenList } from '../dialects/exchange';
import { bareList, messageListsIn, type MessageList } from '../dialects/message-lists';
import { chatMessagesOf, dialectNameOf, isItem, isMessage } from '../dialects/messages';
import { pydanticAi } from '../dialects/pydantic-ai';
import { DIALECTS } from '../dialects/registry';
import { asText, listAt, objectAt } from '../fields';
import type { Format } from '../format';
import { chatReader, conversationIdOf } from './chat';

// This file has a group of formats for each way in which a file can hold lists of messages. A group
// has one format for each dialect. These differ only in name, so a log may mix dialects.

const NAMES = [...DIALECTS.map(({ name }) => name), 'anthropic', 'openai-responses', 'openai-chat'];
const ANTHROPIC_BLOCK = /tool_use|tool_result|thinking/;
const RESPONSES_BLOCK = /^(?:input|output)_text$/;

function formatNameOf({ holders, messages }: MessageList): string | undefined {
  const [first] = chatMessagesOf(messages);
  if (!isMessage(first) && !isItem(first)) return undefined;
  const dialect = dialectNameOf(messages);
  if (dialect !== undefined) return dialect;
  const blocks = messages.flatMap((message) => listAt(objectAt(message).content));
  const hasBlock = (type: RegExp): boolean =>
    blocks.some((block) => type.test(asText(objectAt(block).type)));
  const hasKey = (key: string): boolean => holders.some((holder) => key in holder);
  if (hasBlock(ANTHROPIC_BLOCK) || hasKey('system')) return 'anthropic';
  const isResponses = messages.some(isItem) || hasBlock(RESPONSES_BLOCK) || hasKey('input');
  return isResponses ? 'openai-responses' : 'openai-chat';
}

function formatsOf(listsIn: (records: Json[]) => MessageList[], traits: Partial<Format>): Format[] {
  const namesIn = memoize((records: Json[]) => listsIn(records).map(formatNameOf));
  return NAMES.map((name) => ({
    name,
    messagesKey: name === 'openai-chat' ? 'messages' : undefined,
    recognises: (records) => namesIn(records).includes(name),
    // The header describes a run only if the whole file is one run.
    reader: (header) => chatReader(traits.isOneRun ? header : {}),
    ...traits,
  }));
}

/** Each record is one conversation, in the shape of a request to a model's API. */
export const CONVERSATIONS = formatsOf(
  (records) => records.map((each) => (isJsonObject(each) ? exchangeIn(each) : bareList(each))),
  { withChosenList },
);

/**
 * Each record has one conversation, under any key. Other formats hold such lists too, so these are
 * tried last.
 */
export const WRAPPED_CONVERSATIONS = formatsOf(
  (records) => records.map(objectAt).flatMap(conversationsIn),
  { withChosenList },
);

function asOneList(records: Json[]): MessageList[] {
  const first = objectAt(records[0]);
  const isWrapper = !('content' in first) && messageListsIn(first).length > 0;
  return isWrapper ? [] : [bareList(records)];
}

/** Each record is one message, and the file is one conversation. */
export const LOOSE_MESSAGES = formatsOf(asOneList, { isOneRun: true });

/**
 * Each record is one message with its conversation's id, like a row of a database table. Pydantic
 * AI is excluded, because one of its conversations can have several ids.
 */
export const MESSAGE_ROWS = formatsOf(
  (records) => (records.every(conversationIdOf) ? asOneList(records) : []),
  {
    piecesOf: (value) => [
      { trace: conversationIdOf(value) ?? '', session: undefined, isAgentWork: true, value },
    ],
  },
).filter(({ name }) => name !== pydanticAi.name);
