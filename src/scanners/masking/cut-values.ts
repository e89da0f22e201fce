import type { Span } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';
import type { Kind } from './candidate';

/** How much of a value must be left before the ellipsis for it to be recognised. */
const SHORTEST_OPENING = 6;
const LONGEST_OPENING = 100;

/** Finds the start of a known value in an excerpt that cut the value short with an ellipsis. */
export class CutValues {
  private readonly kinds = new Map<string, Kind>();
  private sorted: string[] | undefined;

  add(spelling: string, kind: Kind): void {
    this.kinds.set(spelling, kind);
    this.sorted = undefined;
  }

  find(text: string): (Span & { kind: Kind; value: string })[] {
    return matchesOf(text, /…/g).flatMap(({ index: end }) => {
      for (
        let start = Math.max(0, end - LONGEST_OPENING);
        start <= end - SHORTEST_OPENING;
        start++
      ) {
        const value = text.slice(start, end);
        const kind = this.kindOfValueStartingWith(value);
        if (kind) return { start, end, kind, value };
      }
      return [];
    });
  }

  private kindOfValueStartingWith(opening: string): Kind | undefined {
    const sorted = (this.sorted ??= [...this.kinds.keys()].sort());
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((sorted[middle] ?? '') < opening) low = middle + 1;
      else high = middle;
    }
    const next = sorted[low];
    return next?.startsWith(opening) ? this.kinds.get(next) : undefined;
  }
}
