import type { Json, JsonObject } from '../../transcript/json';
import { asText, firstOf, listAt, objectAt } from '../fields';
import type { Dialect } from './dialect';

// The Python SDK writes snake case, and the server and the other SDKs write camel case.
const KEYS = {
  invocation: ['invocation_id', 'invocationId'],
  rewind: ['rewind_before_invocation_id', 'rewindBeforeInvocationId'],
  error: ['error_message', 'errorMessage', 'error_code', 'errorCode'],
  heard: ['input_transcription', 'inputTranscription'],
  spoken: ['output_transcription', 'outputTranscription'],
};

function isEvent(event: JsonObject): boolean {
  return typeof event.author === 'string' && firstOf(event, KEYS.invocation) !== undefined;
}

/** A rewind takes back the invocation that it names and all that followed. The agent forgets them. */
function withoutRewound(events: readonly JsonObject[]): JsonObject[] {
  const kept: JsonObject[] = [];
  const starts = new Map<Json | undefined, number>();
  for (const event of events) {
    const target = firstOf(objectAt(event.actions), KEYS.rewind);
    const start = target === undefined ? undefined : starts.get(target);
    if (start !== undefined) kept.splice(start);
    const invocation = firstOf(event, KEYS.invocation);
    if (!starts.has(invocation)) starts.set(invocation, kept.length);
    kept.push(event);
  }
  return kept;
}

/** An event with none of these only changes the session's state. */
function messagesOf(event: JsonObject): JsonObject[] {
  if (!event.author) return [event];
  // The last event of a stream repeats all of its pieces.
  if (event.partial === true) return [];
  const parts = listAt(objectAt(event.content).parts);
  const said = [
    ['user', objectAt(firstOf(event, KEYS.heard)).text],
    ['assistant', objectAt(firstOf(event, KEYS.spoken)).text],
    [event.author === 'user' ? 'user' : 'assistant', parts.length > 0 ? parts : undefined],
    ['system', asText(firstOf(event, KEYS.error))],
  ] as const;
  return said.flatMap(([role, content]) => (content ? { role, content } : []));
}

/** The events of a session of Google's Agent Development Kit. */
export const adk: Dialect = {
  name: 'adk',
  recognises: isEvent,
  toChat: (events) => withoutRewound(events).flatMap(messagesOf),
};
