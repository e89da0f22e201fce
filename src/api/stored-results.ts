import { existsSync } from 'node:fs';
import { cp, rename, rm } from 'node:fs/promises';
import { writeRunChanges } from '../store/known-runs';
import { Store } from '../store/store';
import type { LogService } from './service';

/**
 * Notes the logs' runs as they are now, and gives a function that records them in each log's store.
 * Call that before storing anything, so that what is stored can follow its run when the log changes.
 */
export async function prepareStores(
  service: LogService,
  logs: readonly string[],
): Promise<() => Promise<void>> {
  const changes = await Promise.all(
    [...new Set(logs)].map(async (log) => ({ log, runs: await service.runChanges(log) })),
  );
  return async () => {
    for (const { log, runs } of changes) await writeRunChanges(new Store(log), runs);
  };
}

/** Records the logs' runs in their stores, for work that is about to store something. */
export async function recordRuns(service: LogService, logs: readonly string[]): Promise<void> {
  const record = await prepareStores(service, logs);
  await record();
}

/**
 * Moves a log's stored results after the log has been renamed or moved, and returns whether there
 * were any. Anything already stored under the new name is kept.
 */
export async function moveStoredResults(oldLog: string, newLog: string): Promise<boolean> {
  const [from, to] = [new Store(oldLog).folder, new Store(newLog).folder];
  if (from === to || !existsSync(from)) return false;
  try {
    await rename(from, to);
  } catch {
    // Another process may have moved it first.
    if (!existsSync(from)) return true;
    // The new folder exists already, or is on another disk.
    await cp(from, to, { recursive: true, force: false });
    await rm(from, { recursive: true });
  }
  return true;
}
