import { groupBy } from '../transcript/group-by';
import type { Json, JsonObject } from '../transcript/json';
import { canonicalJson, formatPath, isJsonObject } from '../transcript/json';
import { leavesOf, type JsonLeaf } from '../transcript/leaves';
import { memoize } from '../transcript/memoize';
import { targetOf } from '../transcript/records';
import type { Action } from '../transcript/run';

export interface FieldDifference {
  field: string;
  actual: JsonLeaf['value'] | undefined;
  wanted: JsonLeaf['value'] | undefined;
}

export type EditDifference<Actual extends Action = Action, Wanted extends Action = Action> =
  | { kind: 'wrong'; actual: Actual; wanted: Wanted; fields: FieldDifference[] }
  | { kind: 'extra'; actual: Actual; wanted?: undefined }
  | { kind: 'missing'; actual?: undefined; wanted: Wanted };

function without(ignored: readonly string[], value: Json): Json {
  if (Array.isArray(value)) return value.map((element) => without(ignored, element));
  if (!isJsonObject(value)) return value;
  const kept = Object.entries(value).filter(([key]) => !ignored.includes(key));
  return Object.fromEntries(kept.map(([key, child]) => [key, without(ignored, child)]));
}

/**
 * Sorts parallel lists as the rows of one table, so that elements at the same position stay
 * together.
 */
function sortTogether(values: JsonObject, keys: readonly string[]): void {
  const lists = keys.map((key) => values[key]).filter((list) => Array.isArray(list));
  const length = lists[0]?.length;
  if (lists.length < keys.length || lists.some((list) => list.length !== length)) return;
  const rows = Array.from({ length: length ?? 0 }, (_, row) =>
    lists.map((list) => list[row] ?? null),
  );
  rows.sort((a, b) => (canonicalJson(a) < canonicalJson(b) ? -1 : 1));
  keys.forEach((key, column) => (values[key] = rows.map((row) => row[column] ?? null)));
}

/** The arguments without ignored keys, and with unordered lists sorted. */
export const effectiveArguments = memoize((action: Action): JsonObject => {
  const given = action.arguments ?? {};
  const values = action.ignored ? (without(action.ignored, given) as JsonObject) : { ...given };
  for (const keys of action.unordered ?? []) sortTogether(values, keys);
  return values;
});

/** A key that is equal for actions with the same effect. */
export const actionKey = memoize((action: Action): string => {
  return `${action.name} ${action.arguments ? canonicalJson(effectiveArguments(action)) : 'unreadable'}`;
});

function fieldsOf(action: Action): Map<string, JsonLeaf['value']> {
  const leaves = leavesOf(effectiveArguments(action));
  return new Map(leaves.map(({ path, value }) => [formatPath(path), value]));
}

function diffFields(actual: Action, wanted: Action): FieldDifference[] {
  const [ours, theirs] = [fieldsOf(actual), fieldsOf(wanted)];
  return [...new Set([...ours.keys(), ...theirs.keys()])]
    .map((field) => ({ field, actual: ours.get(field), wanted: theirs.get(field) }))
    .filter((difference) => difference.actual !== difference.wanted);
}

/** Pairs actions with equal keys, earliest first, and removes them from both sets. */
function pairOff<Actual extends Action, Wanted extends Action>(
  actuals: Set<Actual>,
  wanteds: Set<Wanted>,
  keyOf: (action: Action) => string,
): Map<Actual, Wanted> {
  const pairs = new Map<Actual, Wanted>();
  const wantedTools = new Set([...wanteds].map(({ name }) => name));
  const candidates = [...actuals].filter(({ name }) => wantedTools.has(name));
  if (candidates.length === 0) return pairs;
  const waiting = groupBy([...wanteds].reverse(), keyOf);
  for (const actual of candidates) {
    const wanted = waiting.get(keyOf(actual))?.pop();
    if (!wanted) continue;
    pairs.set(actual, wanted);
    actuals.delete(actual);
    wanteds.delete(wanted);
  }
  return pairs;
}

/**
 * Compares two lists of edits, ignoring order. Wrong and extra edits are listed first, then missing
 * ones.
 */
export function diffEdits<Actual extends Action, Wanted extends Action>(
  made: readonly Actual[],
  expected: readonly Wanted[],
): EditDifference<Actual, Wanted>[] {
  const [actuals, wanteds] = [new Set(made), new Set(expected)];
  pairOff(actuals, wanteds, actionKey);
  const unmatched = [...actuals];
  const counterparts = new Map([
    ...pairOff(actuals, wanteds, (action) => `${action.name} ${targetOf(action) ?? ''}`),
    ...pairOff(actuals, wanteds, (action) => action.name),
  ]);
  const differences = unmatched.map((actual): EditDifference<Actual, Wanted> => {
    const wanted = counterparts.get(actual);
    if (!wanted) return { kind: 'extra', actual };
    return { kind: 'wrong', actual, wanted, fields: diffFields(actual, wanted) };
  });
  return [...differences, ...[...wanteds].map((wanted) => ({ kind: 'missing' as const, wanted }))];
}
