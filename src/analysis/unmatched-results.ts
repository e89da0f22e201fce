import { keysOf } from '../store/known-runs';
import type { Store } from '../store/store';
import { runTitle } from '../transcript/run';
import type { RunIdentities } from './run-identities';
import { inSlices } from './slices';
import type { UnmatchedResults } from './summaries/store-problems';

/** What is stored under keys that no run of the log has. Undefined if there is nothing of the kind. */
export async function findUnmatched(
  store: Store,
  identities: RunIdentities,
): Promise<UnmatchedResults | undefined> {
  const folders = store
    .collections()
    .flatMap((collection) => store.runKeys(collection).map((key) => ({ collection, key })));
  if (folders.length === 0) return undefined;

  const unclaimed = new Set(folders.map(({ key }) => key));
  const claim = (position: number): void => {
    if (unclaimed.size === 0) return;
    for (const key of Object.values(identities.keysOf(position))) unclaimed.delete(key);
  };
  await inSlices(identities.positions(), claim);

  const left = folders.filter(
    ({ collection, key }) => unclaimed.has(key) && store.files(collection, key).length > 0,
  );
  if (left.length === 0) return undefined;
  const keysLeft = new Set(left.map(({ key }) => key));
  const titles = identities.recorded.runs
    .filter(({ origin }) => Object.values(keysOf(origin)).some((key) => keysLeft.has(key)))
    .filter(({ name }) => name.id !== undefined || name.task !== undefined)
    .map(({ name }) => runTitle({ ...name, position: 0 }));
  return {
    folder: store.folder,
    runs: keysLeft.size,
    titles: [...new Set(titles)],
    collections: [...new Set(left.map(({ collection }) => collection))],
  };
}
