import { setImmediate } from 'node:timers/promises';

const SLICE_MILLISECONDS = 20;

/**
 * Maps many items, and yields to the event loop often, so that other requests are not kept waiting.
 */
export async function inSlices<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let sliceEnd = performance.now() + SLICE_MILLISECONDS;
  for (const item of items) {
    results.push(work(item));
    if (performance.now() < sliceEnd) continue;
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MILLISECONDS;
  }
  return results;
}
