export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, chunk) =>
    items.slice(chunk * size, (chunk + 1) * size),
  );
}

/** Pairs each item with the result at the same position. */
export function paired<Item, Result>(
  items: readonly Item[],
  results: readonly Result[],
): [Item, Result][] {
  return items.map((item, position) => [item, results[position] as Result]);
}
