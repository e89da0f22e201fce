import * as z from 'zod/v4';

/** About 4,000 tokens, well below the size at which clients cut an answer off. */
const PAGE_CHARACTERS = 14_000;
const PAGE_ITEMS = 25;

export const offsetInput = z
  .int()
  .min(0)
  .default(0)
  .describe('For the next page: the nextOffset of the last answer, with the same other inputs.');

export interface Page {
  total: number;
  /** Left out on the last page. */
  nextOffset: number | undefined;
  items: object[];
}

/**
 * Returns as many items as fit in one answer, and at least one. `show` is not called for the rest
 * of the list.
 */
export async function pageOf<Item>(
  all: readonly Item[],
  offset: number,
  show: (item: Item) => object | Promise<object>,
  mostItems = PAGE_ITEMS,
): Promise<Page> {
  if (offset > 0 && offset >= all.length)
    throw new Error(`The offset is past the end of the list, which has ${all.length}.`);
  const items: object[] = [];
  let size = 0;
  for (const item of all.slice(offset, offset + mostItems)) {
    const shown = await show(item);
    size += JSON.stringify(shown).length;
    if (size > PAGE_CHARACTERS && items.length > 0) break;
    items.push(shown);
  }
  const next = offset + items.length;
  return { total: all.length, nextOffset: next < all.length ? next : undefined, items };
}
