import { basename } from 'node:path';
import type { ConfigSource } from '../analysis/read-config';
import { CannotStore } from '../store/cannot-store';
import { countRunChanges } from '../store/known-runs';
import { Store } from '../store/store';
import type { LogService } from './service';
import { moveStoredResults, recordRuns } from './stored-results';

/** A log is taken for a renamed one only if it holds more than this share of that log's runs. */
const LEAST_SHARE = 0.5;

/**
 * If this log seems to be one missing log renamed, moves that log's results here and returns its
 * old name.
 */
async function followRename(service: LogService, path: string): Promise<string | undefined> {
  const orphans = await service.orphanedFolders(path);
  const [earlier, ...others] = orphans.filter(({ share }) => share > LEAST_SHARE);
  if (!earlier || others.length > 0) return undefined;
  // A folder that cannot be moved is reported among the log's `storeProblems`.
  const isMoved = await moveStoredResults(earlier.log, path).catch(() => false);
  return isMoved ? basename(earlier.log) : undefined;
}

/**
 * Records the runs in a store from Untold 0.1. Without that record, its results would be lost when
 * the log changes.
 */
async function upgradeStore(service: LogService, path: string): Promise<void> {
  try {
    await recordRuns(service, [path]);
  } catch (error) {
    // A read-only folder is not upgraded, but its results can still be read.
    if (!(error instanceof CannotStore)) throw error;
  }
}

/**
 * Opens or reopens a log with its stored results. If the log was renamed within its folder, the
 * results are moved to the new name, and the old name is returned so that the user can be told.
 */
export async function openWithResults(
  service: LogService,
  path: string,
  config: ConfigSource,
): Promise<{ renamedFrom: string | undefined }> {
  await service.open(path, config);
  const store = new Store(path);
  const renamedFrom = store.isEmpty() ? await followRename(service, path) : undefined;
  if (renamedFrom !== undefined) await service.open(path, config);
  if (!store.isEmpty() && countRunChanges(store) === 0) await upgradeStore(service, path);
  return { renamedFrom };
}
