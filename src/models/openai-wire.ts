import { createHash } from 'node:crypto';
import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { ResponseFormatJSONSchema } from 'openai/resources/shared';
import type { JsonObject } from '../transcript/json';
import type { ToolSchema } from '../transcript/run';
import type { ChatMessage } from './chat-model';

// Other APIs and MCP allow ids and names that OpenAI's refuses.

const LONGEST_ID = 40;
const LONGEST_NAME = 64;

function wireId(id: string): string {
  return id.length <= LONGEST_ID
    ? id
    : createHash('sha256').update(id).digest('hex').slice(0, LONGEST_ID);
}

export function wireName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, LONGEST_NAME) || '_';
}

/** The tool that a model means by a name on the wire. */
export function toolNamed(name: string, tools: readonly ToolSchema[]): string {
  if (tools.some((tool) => tool.name === name)) return name;
  return tools.find((tool) => wireName(tool.name) === name)?.name ?? name;
}

export function toWire(message: ChatMessage): ChatCompletionMessageParam {
  if (message.role === 'tool') {
    return { role: 'tool', tool_call_id: wireId(message.callId), content: message.text };
  }
  if (message.role !== 'assistant' || message.calls.length === 0) {
    return { role: message.role, content: message.text };
  }
  const tool_calls = message.calls.map(({ id, name, argumentsText }) => ({
    id: wireId(id),
    type: 'function' as const,
    function: { name: wireName(name), arguments: argumentsText },
  }));
  return { role: 'assistant', content: message.text || null, tool_calls };
}

export function responseFormat(schema: JsonObject): ResponseFormatJSONSchema {
  return { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } };
}
