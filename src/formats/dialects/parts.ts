import type { CallDraft } from '../../transcript/conversation';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import { memoizeByWord } from '../../transcript/memoize';
import { asText, firstOf, listAt, objectAt } from '../fields';
import { named } from '../not-understood';

// A content block in a common form. Every vendor has the same few kinds, under different names.

export type Part =
  | { kind: 'text' | 'reasoning'; text: string; unknown?: string }
  | { kind: 'call'; call: CallDraft }
  | {
      kind: 'result';
      text: string;
      callId: string | undefined;
      callName: string | undefined;
      isError: boolean;
    };

const CALL_ID = [
  'call_id',
  'tool_call_id',
  'tool_use_id',
  'toolCallId',
  'toolUseId',
  'callId',
  'id',
];
const NAME = ['name', 'toolName', 'tool_name', 'function_name', 'function', 'tool'];
const ARGUMENTS = [
  'arguments',
  'input',
  'args',
  'tool_input',
  'parameters',
  'params',
  'action',
  'actions',
  'operation',
  'code',
  'queries',
];
const RESULT = ['output', 'outputs', 'content', 'response', 'result', 'results', 'tools'];

const CALL_WORDS = /^(?:function|tool)(?:[-_]?(?:call|use))?$|_call$/i;

const KINDS: [type: RegExp, kind: Part['kind']][] = [
  [/^(?:(?:input|output|summary)_)?text$|^refusal$/i, 'text'],
  [/thinking|reasoning/i, 'reasoning'],
  [
    /[-_](?:result|output|response)$|^(?:toolResult|functionResponse|codeExecutionResult)$/,
    'result',
  ],
  [
    /(?:[-_]call|tool_use)$|^(?:function|program|toolUse|functionCall|executable_?[cC]ode)$/,
    'call',
  ],
];

/** Gemini and Bedrock name a block by its one key, in place of a type. */
const WRAPPERS = [
  ...['function_call', 'functionCall', 'toolUse'],
  ...['function_response', 'functionResponse', 'toolResult'],
  ...['executable_code', 'executableCode', 'code_execution_result', 'codeExecutionResult'],
  'reasoningContent',
];

const MEDIA = /^(?:input_)?(?:image|image_url|audio|video|file|document)$/;
/** Parts that have no words of their own, and are shown by their type. */
const ATTACHMENT =
  /^(?:(?:input|output)_)?(?:image|audio|video|file|document|media|blob|uri|source|inline|container_upload)/;
/**
 * These parts only control the API, and are dropped. A refused approval still shows in the call's
 * result.
 */
const MARKER = /^(?:cachePoint|thought_?[sS]ignature|tool-approval-(?:request|response))$/;
const MEDIA_FIELD =
  /^(?:(?:input_)?(?:image|audio|video|file|document).*|(?:mime|media)?_?type|source|data|ur[il]|content|detail|format|title|context|citations|cache_control|annotations|internal|_meta)$/i;
const TEXT = ['text', 'content', 'refusal'];
/** Vercel's SDK wraps a result as `{type, value}`. */
const WRAPPED_RESULT = /^(?:error-)?(?:text|json)$|^content$/;

function idOf(block: JsonObject): string | undefined {
  const id = firstOf(block, CALL_ID);
  return typeof id === 'string' || typeof id === 'number' ? String(id) || undefined : undefined;
}

function typeOf(block: JsonObject): string {
  const type = block.type ?? WRAPPERS.find((key) => block[key]);
  if (type !== undefined) return asText(type).trim();
  if (firstOf(block, TEXT) !== undefined) return 'text';
  return Object.keys(block).find((key) => block[key] !== null) ?? 'text';
}

const kindOfType = memoizeByWord(
  (type) => KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? false,
);

export function kindOf(block: JsonObject): Part['kind'] | undefined {
  // A block with no type and no known key is data, even if a key's name looks like a type.
  const isNamed = block.type !== undefined || firstOf(block, [...WRAPPERS, ...TEXT]) !== undefined;
  const type = isNamed ? typeOf(block) : '';
  return kindOfType(type) || undefined;
}

/** Whether a value holds only text or media, so that reading it as text loses no data. */
function isProse(value: Json): boolean {
  if (!isJsonObject(value)) return false;
  const keys = Object.keys(value);
  if (value.type === undefined)
    return 'text' in value && keys.every((key) => /^text$|^thought/.test(key));
  if (MEDIA.test(asText(value.type))) return keys.every((key) => MEDIA_FIELD.test(key));
  const kind = kindOf(value);
  return kind === 'reasoning' || (kind === 'text' && TEXT.some((key) => key in value));
}

function isToolWork(value: Json): boolean {
  if (!isJsonObject(value) || !['call', 'result'].includes(kindOf(value) ?? '')) return false;
  // Some data has a type that ends in `_call`, such as `phone_call`, and is not a tool call.
  if (value.type !== undefined && !/tool|function|mcp/i.test(asText(value.type))) return false;
  return firstOf(value, [...WRAPPERS, ...CALL_ID, ...NAME, 'execution']) !== undefined;
}

/** Whether a list is a message's content, and not data that a tool returned. */
export function isContent(value: Json | undefined): value is JsonObject[] {
  return (
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((each) => isProse(each) || isToolWork(each))
  );
}

/** Text, from a string or from parts. Anything else is given as JSON. */
export function resultText(value: Json | undefined): string {
  if (!Array.isArray(value) || value.length === 0 || !value.every(isProse)) return asText(value);
  return value
    .flatMap(partsOf)
    .flatMap((part) => (part.kind === 'call' ? [] : part.text))
    .join('\n');
}

export function callOf(block: JsonObject): CallDraft {
  const call = [block.function, block.custom].find(isJsonObject) ?? block;
  // A tool that the provider runs is named by its type.
  const name = firstOf(call, NAME) ?? asText(block.type).replace(CALL_WORDS, '');
  if (typeof name !== 'string') throw new Error("a tool call's name is not text");
  return { id: idOf(block), name, argumentsText: asText(firstOf(call, ARGUMENTS)) };
}

function unwrapped(result: Json | undefined): Json | undefined {
  if (typeof result !== 'object') return result;
  // Bedrock gives data as a list of one `{json}` block.
  const [only, second] = listAt(result).map(objectAt);
  if (only && !second && Object.keys(only).join() === 'json') return only.json;
  const { type, value, text, ...rest } = objectAt(result);
  const isWrapper = WRAPPED_RESULT.test(asText(type)) && Object.keys(rest).length === 0;
  return isWrapper ? (value ?? text) : result;
}

function resultOf(block: JsonObject): Part {
  const { is_error, status, error } = block;
  const value = firstOf(block, RESULT);
  const hasErrorType = /_error$|^error-|^execution-denied$/.test(asText(objectAt(value).type));
  const isError =
    is_error === true ||
    hasErrorType ||
    Boolean(error) ||
    status === 'error' ||
    status === 'failed';
  const text = resultText(unwrapped(value)) || asText(error);
  return {
    kind: 'result',
    text,
    callId: idOf(block),
    callName: asText(block.name) || undefined,
    isError,
  };
}

/** Encrypted reasoning has no text but its summary. */
function reasoningOf(block: JsonObject): string {
  const sources = block.redacted
    ? ['summary']
    : ['thinking', 'reasoning', 'text', 'content', 'summary'];
  const value = sources
    .map((key) => objectAt(block.reasoningText ?? block)[key])
    .find((each) => listAt(each).length > 0 || typeof each === 'string');
  return resultText(value);
}

/** A part of any other type is shown by that type, followed by its words if it has some. */
function placeholderOf(block: JsonObject, type: string): Part {
  if (ATTACHMENT.test(type)) return { kind: 'text', text: `[${type}]` };
  const words = firstOf(block, TEXT);
  const text = typeof words === 'string' ? `[${type}] ${words}` : `[${type}]`;
  return { kind: 'text', text, unknown: named('part type', type) };
}

export function partsOf(value: Json): Part[] {
  if (!isJsonObject(value)) return [{ kind: 'text', text: asText(value) }];
  const type = typeOf(value);
  if (MARKER.test(type)) return [];
  const block = objectAt(firstOf(value, WRAPPERS) ?? value);
  switch (kindOf(value)) {
    case 'text': {
      const text = firstOf(block, TEXT);
      return [{ kind: block.thought === true ? 'reasoning' : 'text', text: asText(text) }];
    }
    case 'reasoning':
      return [{ kind: 'reasoning', text: reasoningOf(block) }];
    case 'result':
      return [resultOf(block)];
    case 'call': {
      const call: Part = { kind: 'call', call: callOf({ type, ...block }) };
      // A tool that the provider ran may have its result in the same block.
      return firstOf(block, [...RESULT, 'error']) === undefined ? [call] : [call, resultOf(block)];
    }
    default:
      return [placeholderOf(block, type)];
  }
}
