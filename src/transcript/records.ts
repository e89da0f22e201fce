import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { Json, JsonObject, JsonPath } from './json';
import { isJsonObject, parseStructure } from './json';
import { leavesOf, type JsonLeaf } from './leaves';
import { memoize, memoizeByWord } from './memoize';
import { pythonLiteralToAlignedJson } from './python-literal';
import {
  bodyOf,
  callsOf,
  wholePlace,
  type Action,
  type Message,
  type Run,
  type ToolCall,
} from './run';
import { within, type Place, type Span } from './span';
import { textRecordsIn } from './text-records';

/** An object that a tool returned, written as JSON, as `key: value` lines or as a table's row. */
export class ToolRecord {
  /** The id that the lookup asked for, or else the value of the record's first id field. */
  readonly id: string | undefined;
  private knownLeaves: JsonLeaf[] | undefined;

  constructor(
    readonly message: Message,
    readonly call: ToolCall,
    /** Where the object lies in the result. */
    readonly path: JsonPath,
    readonly value: JsonObject,
    /** Where each field stands in the result's body, if the record is not written as JSON. */
    readonly spans?: ReadonlyMap<string, Span>,
  ) {
    const askedFor = !this.isListed && call.kind !== 'edit' ? targetOf(call) : undefined;
    this.id = askedFor ?? firstId(value);
  }

  get isListed(): boolean {
    return typeof this.path.at(-1) === 'number';
  }

  /** The leaves are computed on first use, since most records are never inspected. */
  get leaves(): JsonLeaf[] {
    return (this.knownLeaves ??= leavesOf(this.value));
  }
}

const WRAPPER_KEY = /^(?:data|results?|records?|rows|payload|response|output)$/i;
const ENVELOPE_KEY =
  /^(?:ok|success|status|code|errors?|message|count|total|meta\w*|pag\w+|next\w*|has_?more|request_?id)$/i;
const ID_KEY = /(?:^|_)(?:id|ids|number|code|ref|reference)$|[a-z]Ids?$/;

export const isIdKey = memoizeByWord((key) => ID_KEY.test(key));

/** The last name on a path: `price` for `items[0].price`, and `orders` for `orders[2]`. */
export function keyOf(path: JsonPath): string {
  const last = path.at(-1);
  if (typeof last === 'string') return last;
  return path.findLast((step) => typeof step === 'string') ?? '';
}

function firstId(object: JsonObject | undefined): string | undefined {
  for (const key in object) {
    const value = object[key];
    if ((typeof value === 'string' || typeof value === 'number') && isIdKey(key))
      return String(value);
  }
  return undefined;
}

/** The id of the record that a call is about, which is its first id argument. */
export function targetOf(call: Action): string | undefined {
  return firstId(call.arguments);
}

/**
 * Whether an edit changes a different record from the one that `lookup` read, though the same tool
 * looked up both.
 */
export function editsSibling(run: Run, edit: Action, lookup: ToolCall): boolean {
  const target = targetOf(edit);
  const wasLookedUp = lookupsIn(run).has(`${lookup.name} ${target ?? ''}`);
  return target !== undefined && wasLookedUp && target !== targetOf(lookup);
}

const lookupsIn = memoize(
  (run: Run) => new Set(callsOf(run).map((call) => `${call.name} ${targetOf(call) ?? ''}`)),
);

/**
 * If a tool's name ends in "status" and it returns only a word or two, they become the `status`
 * field of a record.
 */
function parseResult(text: string, call: ToolCall): Json | undefined {
  const isStatus = /status$/i.test(call.name) && /^[a-z ]{1,20}$/i.test(text);
  return isStatus ? { status: text } : parseStructure(text);
}

/**
 * The key under which a response wraps its records, such as `data`. Every other key must be
 * metadata, such as `count`.
 */
function wrapperKeyOf(object: JsonObject): string | undefined {
  let wrapper: string | undefined;
  for (const key in object) {
    if (ENVELOPE_KEY.test(key)) continue;
    if (wrapper !== undefined || !WRAPPER_KEY.test(key)) return undefined;
    wrapper = key;
  }
  const content = wrapper === undefined ? undefined : object[wrapper];
  return isJsonObject(Array.isArray(content) ? content[0] : content) ? wrapper : undefined;
}

function recordsOfText(message: Message, call: ToolCall): ToolRecord[] {
  return textRecordsIn(bodyOf(message)).map((fields, position, all) => {
    const value = Object.fromEntries(fields.map((field) => [field.key, field.value]));
    const spans = new Map(fields.map((field) => [field.key, field]));
    return new ToolRecord(message, call, all.length > 1 ? [position] : [], value, spans);
  });
}

const recordsOfResult = memoize((message: Message): readonly ToolRecord[] => {
  const call = message.answers;
  if (!call || call.result?.rejected) return [];
  const parsed = parseResult(bodyOf(message), call);
  if (parsed === undefined) return recordsOfText(message, call);
  const records: ToolRecord[] = [];
  const visit = (value: Json | undefined, path: JsonPath): void => {
    if (Array.isArray(value))
      value.forEach((element, position) => visit(element, [...path, position]));
    if (!isJsonObject(value)) return;
    const wrapper = wrapperKeyOf(value);
    if (wrapper === undefined) records.push(new ToolRecord(message, call, path, value));
    else visit(value[wrapper], [...path, wrapper]);
  };
  visit(parsed, []);
  return records;
});

export function recordsIn(message: Message): readonly ToolRecord[] {
  return message.answers ? recordsOfResult(message) : [];
}

export const recordsOf = memoize((run: Run): ToolRecord[] => run.messages.flatMap(recordsIn));

const syntaxOf = memoize((message: Message) => ({
  tree: parseTree(pythonLiteralToAlignedJson(bodyOf(message))),
}));

function spanOfField({ message, path, spans }: ToolRecord, field: JsonPath): Span | undefined {
  if (spans) return spans.get(keyOf(field));
  const { tree } = syntaxOf(message);
  const value = tree && findNodeAtLocation(tree, [...path, ...field]);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  return node && { start: node.offset, end: node.offset + node.length };
}

/** Where a record's field stands in its message, or else the whole result. */
export function placeOfField(record: ToolRecord, field: JsonPath): Place {
  const whole = wholePlace(record.message);
  const span = spanOfField(record, field);
  return span ? within(whole, span) : whole;
}
