import { useContext, useEffect } from 'preact/hooks';
import { NavigationContext } from '../navigation';
import { runCache } from '../run-cache';
import type { Row } from './filter';

/** Fetches the runs above and below the shown one, so that an arrow key shows even a long run at once. */
export function usePreloadedNeighbours(rows: readonly Row[], position: number): void {
  const { revisions } = useContext(NavigationContext);
  const [above, shown, below] = [-1, 0, 1].map((step) => rows[position + step]?.ref);
  useEffect(() => {
    if (!shown) return undefined;
    let isShown = true;
    const preload = async (): Promise<void> => {
      // The shown run comes first, so that it does not wait behind its neighbours.
      for (const ref of [shown, below, above]) if (ref && isShown) await runCache.get(ref);
    };
    // A failure is reported when the user opens that run.
    preload().catch(() => undefined);
    return () => {
      isShown = false;
    };
  }, [above, shown, below, revisions.log, revisions.labels]);
}
