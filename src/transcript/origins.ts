import { formatPath, type JsonPath } from './json';
import { memoize } from './memoize';
import { recordsIn } from './records';
import { bodyOf, isReply, type Message, type Run } from './run';
import type { Place } from './span';
import { excerpt, matchesOf } from './text';
import { isValue, stem } from './words';

// The lookbehind and the length limits keep a huge word from being rescanned, or overflowing the
// stack.
const VALUE = /[$€£#]?(?<![\p{L}_])[\p{L}_]{0,999}\d[\p{L}\d_]{0,999}(?:[-.,:]\d+)*/gu;
/** Shorter values match by chance, unless they are sums of money. */
const SHORTEST = 3;
/** A result shorter than this may be nothing but one value. */
const LONGEST_BARE_VALUE = 40;

/** A value in a reply, and the tool result that held it. */
export interface Origin extends Place {
  source: string;
}

function normal(value: string): string {
  return stem(value.toLowerCase().replace(/^#/, ''));
}

/** A tool result that held a value, and the field if it was in a record. */
interface Source {
  result: Message;
  path?: JsonPath;
}

function describeSource({ result, path }: Source): string {
  const from = `From ${excerpt(result.answers?.name ?? '')}, message ${result.index}`;
  return path ? `${from}: ${excerpt(formatPath(path))}` : from;
}

function noteValuesOf(result: Message, sources: Map<string, Source>): void {
  if (bodyOf(result).length < LONGEST_BARE_VALUE)
    sources.set(normal(bodyOf(result).trim()), { result });
  for (const record of recordsIn(result)) {
    for (const { path, value } of record.leaves) {
      const text = String(value);
      if (isValue(text)) sources.set(normal(text), { result, path: [...record.path, ...path] });
    }
  }
}

function originsIn(reply: Message, sources: ReadonlyMap<string, Source>): Origin[] {
  return matchesOf(bodyOf(reply), VALUE).flatMap(({ 0: value, index: at }) => {
    const isDistinct = value.length >= SHORTEST || /^\W/.test(value);
    const source = isDistinct ? sources.get(normal(value)) : undefined;
    if (!source) return [];
    const start = reply.bodyStart + at;
    return { index: reply.index, start, end: start + value.length, source: describeSource(source) };
  });
}

export const originsOf = memoize((run: Run): Origin[] => {
  const sources = new Map<string, Source>();
  return run.messages.flatMap((message) => {
    if (message.answers) noteValuesOf(message, sources);
    return isReply(message) ? originsIn(message, sources) : [];
  });
});
