import { isJsonObject, parseStructure, tryParseJson } from '../transcript/json';
import type { ToolSchema } from '../transcript/run';
import type { ChatMessage } from './chat-model';

// Logs can hold tool calls that APIs refuse. This file rewrites them in a form that every API
// accepts.

const LONGEST_NAME = 64;

export function wireName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, LONGEST_NAME) || '_';
}

/** The original name of a tool, given the name that `wireName` sent to the model. */
export function toolNamed(name: string, tools: readonly ToolSchema[] = []): string {
  if (tools.some((tool) => tool.name === name)) return name;
  return tools.find((tool) => wireName(tool.name) === name)?.name ?? name;
}

/** Arguments as a JSON object. Free text, such as a patch, becomes its `input`. */
function wireArguments(text: string): string {
  if (isJsonObject(tryParseJson(text))) return text;
  if (text.trim() === '') return '{}';
  const parsed = parseStructure(text);
  return JSON.stringify(isJsonObject(parsed) ? parsed : { input: text });
}

/** The same conversation, in which every call has a unique id, a plain name and JSON arguments. */
export function withCleanCalls(
  messages: readonly ChatMessage[],
  { keepsIds = false } = {},
): ChatMessage[] {
  const taken = new Set<string>();
  const takeId = (preferred: string | undefined): string => {
    let id = preferred;
    // Mistral accepts only ids of exactly nine letters or digits.
    for (let number = taken.size; !id || taken.has(id); number++)
      id = `call${String(number).padStart(5, '0')}`;
    taken.add(id);
    return id;
  };

  let unanswered: { logged: string; id: string }[] = [];
  return messages.map((message) => {
    if (message.role === 'tool') {
      const call = unanswered.find(({ logged }) => logged === message.callId);
      unanswered = unanswered.filter((other) => other !== call);
      return { ...message, callId: call?.id ?? message.callId };
    }
    if (message.role !== 'assistant') return message;
    const calls = message.calls.map((call) => {
      // An id that the server gave is kept, since the model's reasoning may refer to it.
      const id = takeId(keepsIds || message.raw ? call.id : undefined);
      unanswered.push({ logged: call.id, id });
      return { id, name: wireName(call.name), argumentsText: wireArguments(call.argumentsText) };
    });
    return { ...message, calls };
  });
}
