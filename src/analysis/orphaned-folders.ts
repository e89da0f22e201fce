import { LRUCache } from 'lru-cache';
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { STANDARD_INPUT } from '../formats/bytes/standard-input';
import { readKnownRuns } from '../store/known-runs';
import { PIPED_STORE, Store, STORE_SUFFIX } from '../store/store';
import type { Fingerprints } from './fingerprints';
import { matchRuns } from './match-runs';
import type { OrphanedFolder } from './summaries/store-problems';

/**
 * This many of a log's first runs are looked for in a results folder, to see whether the folder
 * belongs to the log.
 */
const RUNS_TRIED = 50;

/** A folder may hold thousands of logs, so it is listed again only when it has changed. */
const listings = new LRUCache<string, string[]>({ max: 8 });

/** The paths of the logs that are gone from a folder, and whose stored results are still in it. */
function missingLogsIn(folder: string): string[] {
  try {
    const version = `${statSync(folder).mtimeMs} ${folder}`;
    const listed = listings.get(version);
    if (listed) return listed;
    const names = new Set(readdirSync(folder));
    const missing = [...names]
      .filter((name) => name.endsWith(STORE_SUFFIX) && ![STORE_SUFFIX, PIPED_STORE].includes(name))
      .map((name) => name.slice(0, -STORE_SUFFIX.length))
      .filter((log) => !names.has(log))
      .map((log) => join(folder, log));
    listings.set(version, missing);
    return missing;
  } catch {
    // The log itself may be readable even if its folder cannot be listed.
    return [];
  }
}

/** The share of the runs in a folder of results that this log holds. */
function shareHeld(store: Store, fingerprints: Fingerprints): number {
  const recorded = readKnownRuns(store).runs.filter(({ position }) => position !== null);
  if (recorded.length > 0) {
    const firstPositions = fingerprints.positions().slice(0, RUNS_TRIED);
    const firstRuns = firstPositions.flatMap((position) => fingerprints.runAt(position) ?? []);
    if (matchRuns(recorded, firstRuns).size === 0) return 0;
    return matchRuns(recorded, fingerprints.runs()).size / recorded.length;
  }
  // Untold 0.1 recorded no runs, but named each run's folders by the hashes of its record.
  const keys = new Set(store.collections().flatMap((collection) => store.runKeys(collection)));
  if (keys.size === 0) return 0;
  const hashes = new Set(fingerprints.runs().flatMap((run) => Object.values(run.record())));
  return [...keys].filter((key) => hashes.has(key)).length / keys.size;
}

/**
 * Finds results folders beside a log whose own log is gone, and that hold results for some of this
 * log's runs.
 */
export function findOrphanedFolders(path: string, fingerprints: Fingerprints): OrphanedFolder[] {
  if (path === STANDARD_INPUT) return [];
  return missingLogsIn(dirname(path))
    .map((log) => {
      const store = new Store(log);
      const share = shareHeld(store, fingerprints);
      return { log, path: store.folder, expectedPath: new Store(path).folder, share };
    })
    .filter(({ share }) => share > 0);
}
