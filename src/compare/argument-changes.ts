import { groupBy } from '../transcript/group-by';
import { canonicalJson, isJsonObject, type Json } from '../transcript/json';
import type { Action } from '../transcript/run';
import { effectiveArguments } from './edit-diff';

/**
 * One way in which a call's arguments differ. Both lists are empty if only the order of a list
 * differs.
 */
export interface ArgumentChange {
  /** The keys that lead to the argument, without positions in lists. */
  keys: string[];
  /** The values that only the call has. */
  actual: Json[];
  /** The values that only the wanted call has. */
  wanted: Json[];
  /** Whether the values are elements of a list. */
  isInList: boolean;
}

function withoutThoseIn(others: readonly Json[], values: readonly Json[]): Json[] {
  const unmatched = groupBy(others, canonicalJson);
  return values.filter((value) => unmatched.get(canonicalJson(value))?.pop() === undefined);
}

function isSame(ours: Json | undefined, theirs: Json | undefined): boolean {
  return (
    ours !== undefined && theirs !== undefined && canonicalJson(ours) === canonicalJson(theirs)
  );
}

function listChanges(keys: string[], ours: Json[], theirs: Json[]): ArgumentChange[] {
  const actual = withoutThoseIn(theirs, ours);
  const wanted = withoutThoseIn(ours, theirs);
  if (actual.length === 0 || actual.length !== wanted.length)
    return [{ keys, actual, wanted, isInList: true }];
  return actual.flatMap((value, position) => changesAt(keys, value, wanted[position]));
}

function changesAt(
  keys: string[],
  ours: Json | undefined,
  theirs: Json | undefined,
): ArgumentChange[] {
  if (isSame(ours, theirs)) return [];
  if (Array.isArray(ours) && Array.isArray(theirs)) return listChanges(keys, ours, theirs);
  if (isJsonObject(ours) && isJsonObject(theirs)) {
    const names = Object.keys({ ...ours, ...theirs });
    return names.flatMap((name) => changesAt([...keys, name], ours[name], theirs[name]));
  }
  const actual = ours === undefined ? [] : [ours];
  const wanted = theirs === undefined ? [] : [theirs];
  return [{ keys, actual, wanted, isInList: false }];
}

/** Lists are compared by their elements, so that one more element does not shift all the others. */
export function argumentChanges(actual: Action, wanted: Action): ArgumentChange[] {
  return changesAt([], effectiveArguments(actual), effectiveArguments(wanted));
}
