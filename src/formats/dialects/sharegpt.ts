import { parseStructure, type Json, type JsonObject } from '../../transcript/json';
import { asText, firstOf, objectAt } from '../fields';
import type { Dialect } from './dialect';
import { roleNamed } from './roles';

const SPEAKER = ['from', 'speaker', 'sender', 'author'];
const TEXT = ['value', 'content', 'text', 'message', 'utterance'];
const CALL = /^(?:function|tool)_call$/;

function hasText(turn: JsonObject): boolean {
  return TEXT.some((key) => key in turn);
}

function speakerOf(turn: JsonObject): Json | undefined {
  if (turn.role) return undefined;
  const isTyped = hasText(turn) && roleNamed(turn.type) !== undefined;
  return firstOf(turn, SPEAKER) ?? (isTyped ? turn.type : undefined);
}

/** A call is a turn of its own, whose text is one call or a list of them. */
function callsIn(text: string): JsonObject[] | undefined {
  const calls = [parseStructure(text)].flat().map(objectAt);
  return calls.every(({ name }) => typeof name === 'string') ? calls : undefined;
}

function toChat(turn: JsonObject): JsonObject {
  const role = speakerOf(turn);
  if (role === undefined) return turn;
  if (!hasText(turn)) return { ...turn, role };
  const content = firstOf(turn, TEXT) ?? null;
  const calls = CALL.test(asText(role)) && callsIn(asText(content));
  return calls ? { role: 'assistant', tool_calls: calls } : { ...turn, role, content };
}

/**
 * ShareGPT's `{from, value}` turns, and the same shape under other keys, such as `{speaker, text}`.
 */
export const shareGpt: Dialect = {
  name: 'sharegpt',
  recognises: (turn) => hasText(turn) && roleNamed(speakerOf(turn)) !== undefined,
  toChat: (turns) => turns.map(toChat),
};
