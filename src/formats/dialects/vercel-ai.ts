import type { Json, JsonObject } from '../../transcript/json';
import { asText, listAt, objectAt } from '../fields';
import type { Dialect } from './dialect';

// A UI message is a whole turn of the agent, and one part holds both a call and its result.

const TOOL_PREFIX = 'tool-';
const STEP_START = 'step-start';

/** Version 4 of the SDK nests the same fields under `toolInvocation`. */
function invocationIn(part: Json): JsonObject | undefined {
  const fields = objectAt(objectAt(part).toolInvocation ?? part);
  return 'toolCallId' in fields && 'state' in fields ? fields : undefined;
}

function callOf(invocation: JsonObject): JsonObject {
  const { toolCallId: id = null, toolName, type, input, rawInput, args = null } = invocation;
  const name = toolName ?? asText(type).slice(TOOL_PREFIX.length);
  return { type: 'tool_use', id, name, input: input ?? rawInput ?? args };
}

function resultsOf(invocation: JsonObject): JsonObject[] {
  const { toolCallId: id = null, state, output, result = null, errorText = null } = invocation;
  const { approved, reason } = objectAt(invocation.approval);
  const block = { type: 'tool_result', id };
  if (state === 'output-denied' || approved === false)
    return [{ ...block, is_error: true, content: reason ?? '[denied]' }];
  if (state === 'output-error') return [{ ...block, is_error: true, content: errorText }];
  const hasEnded = state === 'output-available' || state === 'result';
  return hasEnded ? [{ ...block, content: output ?? result }] : [];
}

/** The calls of one step were made in parallel, so their results are placed after all of them. */
function contentOf(parts: readonly Json[]): Json[] {
  const content: Json[] = [];
  const results: Json[] = [];
  for (const part of parts) {
    const invocation = invocationIn(part);
    if (invocation) {
      content.push(callOf(invocation));
      results.push(...resultsOf(invocation));
      continue;
    }
    for (const result of results.splice(0)) content.push(result);
    if (objectAt(part).type !== STEP_START) content.push(part);
  }
  return [...content, ...results];
}

function partsOf({ parts, toolInvocations, content }: JsonObject): Json[] {
  if (Array.isArray(parts)) return parts;
  return toolInvocations ? [...listAt(toolInvocations), ...(content ? [content] : [])] : [];
}

function isUiMessage(message: JsonObject): boolean {
  return partsOf(message).some((part) => objectAt(part).type === STEP_START || invocationIn(part));
}

/** The UI messages of Vercel's AI SDK. Its model messages need no translation. */
export const vercelAi: Dialect = {
  name: 'vercel-ai',
  recognises: isUiMessage,
  toChat: (messages) =>
    messages.map((message) =>
      isUiMessage(message) ? { ...message, parts: contentOf(partsOf(message)) } : message,
    ),
};
