import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import { asText, listAt, objectAt } from '../fields';
import type { Dialect } from './dialect';

/**
 * Pydantic AI itself sends these parts to the model. A `retry-prompt` that names a tool is a result
 * instead.
 */
const NOTICES = ['system-prompt', 'retry-prompt', 'retry-feedback'];

function isMessage({ kind, parts }: JsonObject): boolean {
  return (kind === 'request' || kind === 'response') && Array.isArray(parts);
}

function isResult({ part_kind: kind, tool_name }: JsonObject): boolean {
  return Boolean(tool_name) && /tool-return$|^retry-prompt$/.test(asText(kind));
}

function blockOf(part: JsonObject): JsonObject {
  const { part_kind: type = null, tool_name: name = null, tool_call_id: id = null } = part;
  const { content = null, args = null, transcript = null } = part;
  if (isResult(part)) {
    const failed = type === 'retry-prompt' || (part.outcome ?? 'success') !== 'success';
    return { type: 'tool_result', id, content, is_error: failed };
  }
  if (type === 'speech') return { type: 'text', text: transcript ?? '[audio]' };
  return name ? { type, id, name, args } : { type, content };
}

function promptBlocksOf(item: Json): Json {
  if (!isJsonObject(item)) return item;
  const kind = asText(item.kind);
  if (kind === 'cache-point') return [];
  if (kind.endsWith('-content')) return asText(item.content);
  return { type: /^(?:binary|uploaded-file)$/.test(kind) ? 'file' : kind.replace(/-url$/, '') };
}

/** A request mixes the user's words with results and notices, so each part is a message. */
function requestMessageOf(part: JsonObject): JsonObject {
  const { part_kind: kind, content = null } = part;
  if (kind === 'user-prompt')
    return {
      role: 'user',
      content: Array.isArray(content) ? content.flatMap(promptBlocksOf) : content,
    };
  if (NOTICES.includes(asText(kind)) && !isResult(part))
    return { role: 'system', content: asText(content) };
  return { role: kind === 'speech' ? 'user' : 'system', content: [blockOf(part)] };
}

function toChat(messages: readonly JsonObject[]): Json[] {
  let instructions: Json | undefined;
  return messages.flatMap((message) => {
    if (!isMessage(message)) return message;
    const parts = listAt(message.parts).map(objectAt);
    if (message.kind === 'response') return { role: 'assistant', content: parts.map(blockOf) };
    const own = parts.map(requestMessageOf);
    // Every request repeats the instructions.
    if (!message.instructions || message.instructions === instructions) return own;
    instructions = message.instructions;
    const notice = { role: 'system', content: instructions };
    return parts.some(isResult) ? [...own, notice] : [notice, ...own];
  });
}

/** What `all_messages_json()` gives. */
export const pydanticAi: Dialect = { name: 'pydantic-ai', recognises: isMessage, toChat };
