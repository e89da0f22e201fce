import { groupBy } from '../../transcript/group-by';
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

/**
 * A rewind undoes the invocation that it names and everything after it, including earlier rewinds.
 */
function rewoundEvents(events: readonly JsonObject[]): Set<JsonObject> {
  const invocations = groupBy(events, (event) => firstOf(event, KEYS.invocation));
  const rewound = new Set<JsonObject>();
  let backTo: JsonObject | undefined;
  for (const event of events.toReversed()) {
    const target = firstOf(objectAt(event.actions), KEYS.rewind);
    if (target !== undefined) backTo ??= invocations.get(target)?.[0];
    if (backTo) rewound.add(event);
    if (backTo === event) backTo = undefined;
  }
  return rewound;
}

/**
 * The messages in an event. An event with no content, transcription or error only changes state,
 * and gives none.
 */
function messagesOf(event: JsonObject): JsonObject[] {
  if (!event.author) return [event];
  // Partial events are skipped, because the last event of a stream repeats them all.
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

function toChat(events: readonly JsonObject[]): Json[] {
  const rewound = rewoundEvents(events);
  return events.flatMap((event) =>
    messagesOf(event).map((message) => ({ ...message, is_rewound: rewound.has(event) })),
  );
}

/** The events of a session of Google's Agent Development Kit. */
export const adk: Dialect = {
  name: 'adk',
  recognises: isEvent,
  toChat,
};
