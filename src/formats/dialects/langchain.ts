import type { Json, JsonObject } from '../../transcript/json';
import { asText, listAt, objectAt } from '../fields';
import type { Dialect } from './dialect';

// A message is dumped as its fields, by `messages_to_dict` under `data`, or by `dumpd` under `kwargs`.

const KIND = /^(human|ai|system|tool|function|chat)(?:Message(?:Chunk)?)?$/i;
const CLASS_KEY = /class(?:_?name)?_*$/i;

function contentOf({ content, content_blocks }: JsonObject): Json | undefined {
  return content_blocks ?? content;
}

function fieldsOf(message: JsonObject): JsonObject {
  const inner = objectAt(message.kwargs ?? message.data);
  return contentOf(inner) === undefined ? message : inner;
}

function kindOf(message: JsonObject): string | undefined {
  if (message.role || contentOf(fieldsOf(message)) === undefined) return undefined;
  const classes = Object.keys(message).filter((key) => CLASS_KEY.test(key));
  const names = [message.type, listAt(message.id).at(-1), ...classes.map((key) => message[key])];
  return names.map((name) => KIND.exec(asText(name))?.[1]).find(Boolean);
}

function toChat(message: JsonObject): JsonObject {
  const kind = kindOf(message);
  if (kind === undefined) return message;
  const fields = fieldsOf(message);
  const extras = objectAt(fields.additional_kwargs);
  // An invalid call's `error` comes from the parser, so it is cleared and not read as a tool's
  // result.
  const invalid = listAt(fields.invalid_tool_calls).map((call) => ({
    ...objectAt(call),
    error: null,
  }));
  const calls = [...listAt(fields.tool_calls), ...invalid];
  return {
    ...extras,
    ...fields,
    role: fields.role ?? kind,
    content: contentOf(fields) ?? null,
    tool_calls: calls.length > 0 ? calls : (extras.tool_calls ?? null),
  };
}

/** LangChain's messages, which are also LangGraph's. */
export const langChain: Dialect = {
  name: 'langchain',
  recognises: (message) => kindOf(message) !== undefined,
  toChat: (messages) => messages.map(toChat),
};
