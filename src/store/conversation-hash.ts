import { createHash, type Hash } from 'node:crypto';
import type { MessageDraft } from '../transcript/conversation';
import { canonicalJson, tryParseJson } from '../transcript/json';
import type { RunState } from './run-state';
import { KEY_LENGTH } from './store';

type Messages = readonly Pick<MessageDraft, 'role' | 'text' | 'calls'>[];

interface Part {
  index: number;
  text: string;
}

/**
 * Each text and each call is a separate part, because a log that grows may add a call to its last
 * message.
 */
function* partsOf(messages: Messages): Generator<Part> {
  for (const [index, { role, text, calls = [] }] of messages.entries()) {
    if (text !== '') yield { index, text: `${role} ${text}` };
    for (const { name, argumentsText } of calls) {
      const values = canonicalJson(tryParseJson(argumentsText) ?? argumentsText);
      yield { index, text: `call ${name} ${values}` };
    }
  }
}

function hashedText({ index, text }: Part): string {
  return `${index} ${text.length} ${text}`;
}

function digestOf(hash: Hash): string {
  return hash.copy().digest('hex').slice(0, KEY_LENGTH);
}

function hashOf(parts: readonly Part[]): string {
  return digestOf(createHash('sha256').update(parts.map(hashedText).join('')));
}

export function hashConversation(messages: Messages): Pick<RunState, 'conversation' | 'length'> {
  const parts = [...partsOf(messages)];
  return { conversation: hashOf(parts), length: parts.length };
}

/** The hashes that the conversation had when it was each of these lengths, shortest first. */
export function earlierHashes(messages: Messages, lengths: ReadonlySet<number>): string[] {
  const hash = createHash('sha256');
  const hashes: string[] = [];
  let length = 0;
  for (const part of partsOf(messages)) {
    hash.update(hashedText(part));
    if (lengths.has(++length)) hashes.push(digestOf(hash));
  }
  return hashes;
}

/**
 * How many messages at the start are unchanged since an earlier state. Undefined if the
 * conversation was edited, and not just added to.
 */
export function messagesKept(messages: Messages, then: RunState): number | undefined {
  const parts = [...partsOf(messages)];
  if (hashOf(parts.slice(0, then.length)) !== then.conversation) return undefined;
  return parts[then.length]?.index ?? messages.length;
}
