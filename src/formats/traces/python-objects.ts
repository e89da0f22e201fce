import { parseStructure, type Json, type JsonObject } from '../../transcript/json';
import { callOf, kindOf } from '../dialects/parts';
import { asText, listAt, objectAt } from '../fields';

// A tracer that meets an SDK's object which it does not know logs it as Python prints it.

const CALL_CLASS = /(?:Tool|Function)(?:Call|Use)(?!.*(?:Output|Result))/;
const OPENING = /^\s*\[?([A-Z]\w*)\(\w+=/;
/** A string, the start of an object, a field's name, or the end of an object. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|\b(\w+)\(|(?:, ?)?\b(\w+)=|\)/g;
const CLASS = '__class__';

function parseObjects(text: string): JsonObject[] {
  const literal = text.replace(TOKEN, (token, name?: string, field?: string) => {
    if (name !== undefined) return `{"${CLASS}": "${name}"`;
    if (field !== undefined) return `, "${field}": `;
    return token === ')' ? '}' : token;
  });
  return [parseStructure(literal) ?? []].flat().map(objectAt);
}

function partsOfObject(object: JsonObject): Json[] | undefined {
  if (CALL_CLASS.test(asText(object[CLASS]))) {
    const { id = null, name, argumentsText } = callOf(object);
    return [{ type: 'tool_call', id, name, arguments: argumentsText }];
  }
  if (object.role === 'assistant') {
    const { content } = object;
    const calls = listAt(object.tool_calls).map((call) => ({
      ...objectAt(call),
      type: 'function',
    }));
    return [...(typeof content === 'string' ? [content] : listAt(content)), ...calls];
  }
  return object.type !== undefined && kindOf(object) !== undefined ? [object] : undefined;
}

/**
 * The parts of a message that `text` prints, such as `ToolUseBlock(id='a', name='find')`. Undefined
 * for any other text, which includes a structured answer that is printed the same way.
 */
export function partsPrintedIn(text: string): Json[] | undefined {
  const firstClass = OPENING.exec(text)?.[1];
  if (firstClass === undefined) return undefined;
  const parts = parseObjects(text).map(partsOfObject);
  if (parts.length > 0 && parts.every((each) => each !== undefined)) return parts.flat();
  // A call that cannot be parsed was still not said to the user.
  return CALL_CLASS.test(firstClass) ? [{ type: 'reasoning', text }] : undefined;
}
