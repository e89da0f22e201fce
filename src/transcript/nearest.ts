/**
 * An item that belongs to a message. The lists that are searched here must be sorted by `index`.
 */
interface Indexed {
  index: number;
}

/** How many of the items come before the message at `index`. */
function countBefore(items: readonly Indexed[], index: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle]?.index ?? Infinity) < index) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function nearestBefore<Item extends Indexed>(
  items: readonly Item[],
  index: number,
): Item | undefined {
  return items[countBefore(items, index) - 1];
}

export function nearestAfter<Item extends Indexed>(
  items: readonly Item[],
  index: number,
): Item | undefined {
  return items[countBefore(items, index + 1)];
}

/** The items of the messages from `first` to `last`, both included. */
export function between<Item extends Indexed>(
  items: readonly Item[],
  first: number,
  last: number,
): Item[] {
  return items.slice(countBefore(items, first), countBefore(items, last + 1));
}
