/**
 * The most items that are sent between threads at once, since the receiver stalls while they are
 * copied.
 */
export const PAGE = 1000;

/** Gathers a long list that is handed over a page at a time. */
export async function allPages<Item>(pageAt: (from: number) => Promise<Item[]>): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = await pageAt(0); page.length > 0; page = await pageAt(items.length))
    items.push(...page);
  return items;
}
