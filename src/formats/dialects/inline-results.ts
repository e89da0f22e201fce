import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import { listAt, objectAt } from '../fields';
import { roleNamed } from './roles';

function resultOf(call: JsonObject): Json | undefined {
  return call.result ?? call.output ?? call.response ?? objectAt(call.function).output ?? undefined;
}

function hasEnded(call: Json): boolean {
  return isJsonObject(call) && (resultOf(call) !== undefined || Boolean(call.error));
}

function hasInlineResults(message: Json): boolean {
  return isJsonObject(message) && listAt(message.tool_calls).some(hasEnded);
}

/** The log does not say which calls were made together, so each is taken to follow the last result. */
function messagesOf(call: Json): JsonObject[] {
  const asked = { role: 'assistant', tool_calls: [call] };
  if (!hasEnded(call)) return [asked];
  const fields = objectAt(call);
  return [asked, { ...fields, role: 'tool', content: resultOf(fields) ?? null }];
}

/**
 * Some logs keep a whole turn as one message, with each result inside its call. The message's text
 * is then the reply to those results, unless the agent goes on to speak again.
 */
export function withInlineResultsSplit(messages: Json[]): Json[] {
  if (!messages.some(hasInlineResults)) return messages;
  return messages.flatMap((message, position) => {
    const nextRole = roleNamed(objectAt(messages[position + 1]).role);
    // If the results also follow as separate messages, those are used instead.
    if (!hasInlineResults(message) || nextRole === 'tool') return [message];
    const { tool_calls: calls, ...rest } = objectAt(message);
    const work = listAt(calls).flatMap(messagesOf);
    if (rest.content && nextRole !== 'assistant') return [...work, rest];
    return [{ ...rest, ...work[0] }, ...work.slice(1)];
  });
}
