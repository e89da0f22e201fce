import { formatPath } from './json';
import { memoize } from './memoize';
import { recordsIn } from './records';
import { bodyOf, isReply, type Run } from './run';
import type { Place } from './span';
import { excerpt } from './text';
import { stem } from './words';

// The lookbehind and the length limits keep a huge word from being rescanned, or overflowing the
// stack.
const VALUE = /[$€£#]?(?<![\p{L}_])[\p{L}_]{0,999}\d[\p{L}\d_]{0,999}(?:[-.,:]\d+)*/gu;
/** Shorter values match by chance, unless they are sums of money. */
const SHORTEST = 3;

/** A value in a reply, and the tool result that held it. */
export interface Origin extends Place {
  source: string;
}

function normal(value: string): string {
  return stem(value.toLowerCase().replace(/^#/, ''));
}

export const originsOf = memoize((run: Run): Origin[] => {
  const sources = new Map<string, string>();
  return run.messages.flatMap((message) => {
    const from = `From ${excerpt(message.answers?.name ?? '')}, message ${message.index}`;
    if (message.answers && bodyOf(message).length < 40)
      sources.set(normal(bodyOf(message).trim()), from);
    for (const { path, leaves } of recordsIn(message)) {
      for (const leaf of leaves)
        sources.set(
          normal(String(leaf.value)),
          `${from}: ${excerpt(formatPath([...path, ...leaf.path]))}`,
        );
    }
    return [...(isReply(message) ? bodyOf(message).matchAll(VALUE) : [])].flatMap(
      ({ 0: value, index: at }) => {
        const source =
          value.length >= SHORTEST || /^\W/.test(value) ? sources.get(normal(value)) : undefined;
        const start = message.bodyStart + at;
        return source === undefined
          ? []
          : { index: message.index, start, end: start + value.length, source };
      },
    );
  });
});
