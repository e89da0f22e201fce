import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import { isJsonObject, parseStructure } from '../../transcript/json';
import { callOf } from './parts';

// A model with no native tools writes its calls as text, and gets their results in user messages.

const CALL_TAG = 'tool_call';
const RESULT_TAG = /^\s*<((?:tool|function)_(?:response|result|output)s?|observation)>/;
const RESULT_LABEL =
  /^\s*\[?(?:observation|(?:tool|function)(?:[ _]call)?[ _](?:result|output|response))\b[^:\]\n]{0,80}[:\]]\s*/i;
const UNEXPECTED_SPEECH = "user's message where a tool's result was due";

/** The text inside each pair of these tags, and the text outside them all. */
function splitAtTags(text: string, tag: string): { inside: string[]; outside: string } {
  const [before = '', ...pieces] = text.split(`<${tag}>`);
  const halves = pieces.map((piece) => piece.split(`</${tag}>`));
  return {
    inside: halves.map(([inner = '']) => inner.trim()),
    outside: [before, ...halves.flatMap((each) => each.slice(1))].join('').trim(),
  };
}

function taggedResults(message: MessageDraft): MessageDraft[] | undefined {
  const tag = RESULT_TAG.exec(message.text)?.[1];
  if (tag === undefined) return undefined;
  const { inside, outside } = splitAtTags(message.text, tag);
  const results = inside.map((text): MessageDraft => ({ role: 'tool', text }));
  return outside ? [...results, { ...message, text: outside }] : results;
}

/** Decides whether a user message that follows an unanswered call is really that call's result. */
function inPlaceOfResult(message: MessageDraft, next: MessageDraft | undefined): MessageDraft[] {
  const { text } = message;
  const tagged = taggedResults(message);
  if (tagged) return tagged;
  if (next?.role === 'tool') return [message];
  const label = RESULT_LABEL.exec(text)?.[0];
  if (label !== undefined || parseStructure(text) !== undefined)
    return [
      { role: 'tool', text: text.slice(label?.length), isError: /error|fail/i.test(label ?? '') },
    ];
  // The user may really have interrupted, so the role is kept and the message is reported as not
  // understood.
  return [{ ...message, notUnderstood: [...(message.notUnderstood ?? []), UNEXPECTED_SPEECH] }];
}

/** Finds tool results that were logged as user messages, and changes their role to `tool`. */
export function withResultsFromUser(messages: MessageDraft[]): MessageDraft[] {
  const followsCall = ({ role }: MessageDraft, position: number): boolean => {
    const previous = position > 0 ? messages[position - 1] : undefined;
    return role === 'user' && (previous?.role === 'tool' || Boolean(previous?.calls?.length));
  };
  if (!messages.some(followsCall)) return messages;
  const found: MessageDraft[] = [];
  let waiting = 0;
  messages.forEach((message, position) => {
    const isDue = waiting > 0 && message.role === 'user' && !message.calls?.length;
    for (const each of isDue ? inPlaceOfResult(message, messages[position + 1]) : [message]) {
      if (each.role === 'tool') waiting--;
      else if (each.role !== 'system') waiting = each.calls?.length ?? 0;
      found.push(each);
    }
  });
  return found;
}

function taggedCalls(message: MessageDraft): MessageDraft {
  const { inside, outside } = splitAtTags(message.text, CALL_TAG);
  const blocks = inside.map(parseStructure).filter(isJsonObject);
  const isReadable =
    blocks.length === inside.length && blocks.every(({ name }) => typeof name === 'string');
  if (!isReadable)
    return { ...message, notUnderstood: [`<${CALL_TAG}> that holds no call as JSON`] };
  const calls: CallDraft[] = blocks.map(callOf);
  return { ...message, text: outside, calls };
}

/**
 * Reads `<tool_call>` and `<tool_response>` tags. A tagged call with no result was never run, so it
 * stays as text.
 */
export function withTaggedCalls(messages: MessageDraft[]): MessageDraft[] {
  const hasTag = ({ role, text }: MessageDraft): boolean =>
    role === 'assistant' && text.includes(`<${CALL_TAG}>`);
  if (messages.some(({ calls }) => calls?.length) || !messages.some(hasTag)) return messages;
  return messages.flatMap((message, position) => {
    const next = messages[position + 1];
    const wasRun = !next || next.role === 'tool' || RESULT_TAG.test(next.text);
    if (hasTag(message)) return wasRun ? taggedCalls(message) : message;
    return message.role === 'system' ? message : (taggedResults(message) ?? message);
  });
}
