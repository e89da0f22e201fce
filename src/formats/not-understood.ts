import { excerpt } from '../transcript/text';
import type { RunDraft } from './format';

/** One kind of content in a log that its reader did not recognise. */
export interface NotUnderstood {
  /** Such as `part type "txet"`. */
  what: string;
  count: number;
  /** The position of the first run that holds one, unless it lies outside the runs. */
  firstRun?: number;
}

const LONGEST_NAME = 60;

/** Names one thing for the `notUnderstood` list of a message or a run: `named('role', 'usr')`. */
export function named(kind: string, name: string): string {
  return `${kind} "${excerpt(name, LONGEST_NAME)}"`;
}

/** Adds up the counts of each kind, the commonest first. */
export function sumNotUnderstood(all: readonly NotUnderstood[]): NotUnderstood[] {
  const totals = new Map<string, NotUnderstood>();
  for (const each of all) {
    const total = totals.get(each.what);
    if (total) total.count += each.count;
    else totals.set(each.what, { ...each });
  }
  return [...totals.values()].sort((a, b) => b.count - a.count);
}

export function notUnderstoodIn(draft: RunDraft, position: number): NotUnderstood[] {
  const all = [draft, ...draft.messages.filter(({ notUnderstood }) => notUnderstood)].flatMap(
    ({ notUnderstood }) => notUnderstood ?? [],
  );
  return sumNotUnderstood(all.map((what) => ({ what, count: 1, firstRun: position })));
}
