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

// The ways in which a file holds lists of messages. Each way has a format for each dialect. Those
// differ only in name, so a log may mix dialects.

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
    // A header belongs to a run only where the whole file is one.
    reader: (header) => chatReader(traits.isOneRun ? header : {}),
    ...traits,
  }));
}

/** One conversation a record, as a model's API takes it. */
export const CONVERSATIONS = formatsOf(
  (records) => records.map((each) => (isJsonObject(each) ? exchangeIn(each) : bareList(each))),
  { withChosenList },
);

/** One conversation a record, under any key. Other formats hold such lists too, so these come last. */
export const WRAPPED_CONVERSATIONS = formatsOf(
  (records) => records.map(objectAt).flatMap(conversationsIn),
  { withChosenList },
);

function asOneList(records: Json[]): MessageList[] {
  const first = objectAt(records[0]);
  const isWrapper = !('content' in first) && messageListsIn(first).length > 0;
  return isWrapper ? [] : [bareList(records)];
}

/** One message a record. */
export const LOOSE_MESSAGES = formatsOf(asOneList, { isOneRun: true });

/**
 * One message a record, and each names its conversation, as in a table of a database. Pydantic AI's
 * do too, but one history of them may go through several ids.
 */
export const MESSAGE_ROWS = formatsOf(
  (records) => (records.every(conversationIdOf) ? asOneList(records) : []),
  {
    piecesOf: (value) => [
      { trace: conversationIdOf(value) ?? '', session: undefined, isAgentWork: true, value },
    ],
  },
).filter(({ name }) => name !== pydanticAi.name);
