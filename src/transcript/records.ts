import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { Json, JsonObject, JsonPath } from './json';
import { isJsonObject, parseStructure } from './json';
import { leavesOf, type JsonLeaf } from './leaves';
import { memoize, memoizeByWord } from './memoize';
import {
  bodyOf,
  callsOf,
  wholePlace,
  type Action,
  type Message,
  type Run,
  type ToolCall,
} from './run';
import type { Place } from './span';

/** An object that a tool returned, alone or in a list. */
export class ToolRecord {
  /** What the record was asked for by, or else the value of its first id field. */
  readonly id: string | undefined;
  private knownLeaves: JsonLeaf[] | undefined;

  constructor(
    readonly message: Message,
    readonly call: ToolCall,
    /** Where the object lies in the result. */
    readonly path: JsonPath,
    readonly value: JsonObject,
  ) {
    const askedFor = path.length === 0 && call.kind !== 'edit' ? targetOf(call) : undefined;
    this.id = askedFor ?? firstId(value);
  }

  /** Found on demand, since most records are never looked into. */
  get leaves(): JsonLeaf[] {
    return (this.knownLeaves ??= leavesOf(this.value));
  }
}

const LIST_OPENING = /^\s*\[/;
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

/** The record that a call is about. */
export function targetOf(call: Action): string | undefined {
  return firstId(call.arguments);
}

/** Whether an edit is of another record of the same kind: one booking, and not the one looked up. */
export function editsSibling(run: Run, edit: Action, lookup: ToolCall): boolean {
  const target = targetOf(edit);
  const wasLookedUp = lookupsIn(run).has(`${lookup.name} ${target ?? ''}`);
  return target !== undefined && wasLookedUp && target !== targetOf(lookup);
}

const lookupsIn = memoize(
  (run: Run) => new Set(callsOf(run).map((call) => `${call.name} ${targetOf(call) ?? ''}`)),
);

/** A bare status is a record with one field, named as the tool is. */
function parseResult(text: string, call: ToolCall): Json | undefined {
  const isStatus = /status$/i.test(call.name) && /^[a-z ]{1,20}$/i.test(text);
  return isStatus ? { status: text } : parseStructure(text);
}

const recordsOfResult = memoize((message: Message): readonly ToolRecord[] => {
  const call = message.answers;
  if (!call || call.result?.rejected) return [];
  const records: ToolRecord[] = [];
  const visit = (value: Json | undefined, path: JsonPath): void => {
    if (isJsonObject(value)) records.push(new ToolRecord(message, call, path, value));
    else if (Array.isArray(value))
      value.forEach((element, position) => visit(element, [...path, position]));
  };
  visit(parseResult(bodyOf(message), call), []);
  return records;
});

export function recordsIn(message: Message): readonly ToolRecord[] {
  return message.answers ? recordsOfResult(message) : [];
}

export const recordsOf = memoize((run: Run): ToolRecord[] => run.messages.flatMap(recordsIn));

/** A list answers a search, and describes what is on offer rather than what the user has. */
export function ownRecordIn(message: Message): ToolRecord | undefined {
  return message.answers && !LIST_OPENING.test(bodyOf(message)) ? recordsIn(message)[0] : undefined;
}

export const ownRecords = memoize((run: Run): ToolRecord[] =>
  run.messages.map(ownRecordIn).filter((record) => record !== undefined),
);

const syntaxOf = memoize((message: Message) => ({ tree: parseTree(bodyOf(message)) }));

/** Where a record's field stands in its message: the whole result, if that is not plain JSON. */
export function placeOfField({ message, path }: ToolRecord, field: JsonPath): Place {
  const { tree } = syntaxOf(message);
  const value = tree && findNodeAtLocation(tree, [...path, ...field]);
  if (!value) return wholePlace(message);
  const node = value.parent?.type === 'property' ? value.parent : value;
  const start = message.bodyStart + node.offset;
  return { index: message.index, start, end: start + node.length };
}
