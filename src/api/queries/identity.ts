import { matchRuns } from '../../analysis/match-runs';
import type { OrphanedFolder } from '../../analysis/summaries/store-problems';
import { seenRun, type RunChanges } from '../../store/known-runs';
import type { RunStates } from '../../store/run-state';
import type { RunKeys } from '../../store/store';
import { tryParseJson } from '../../transcript/json';
import type { RunRef } from '../../transcript/refs';
import type { OpenLogs } from '../workers/open-logs';

/**
 * The keys of a run's stored results, and the states that tell whether those results are out of
 * date.
 */
export interface RunStorage {
  keys: RunKeys;
  states: RunStates;
}

export async function storageOf({ logSet }: OpenLogs, ref: RunRef): Promise<RunStorage> {
  const log = logSet.log(ref.log);
  await log.fingerprintAll();
  return { keys: log.keysOf(ref.run), states: log.statesOf(ref.run) };
}

/**
 * The changes that must be recorded before anything is stored, so that results stay with their
 * runs.
 */
export function runChanges({ logSet }: OpenLogs, path: string): Promise<RunChanges> {
  return logSet.log(path).runChanges();
}

export function orphanedFolders({ logSet }: OpenLogs, path: string): OrphanedFolder[] {
  return logSet.log(path).orphanedFolders();
}

/** Text that `findRun` can find the run by after its log has changed. It may be saved, or put in a URI. */
export function runIdentity({ logSet }: OpenLogs, ref: RunRef): string {
  const log = logSet.log(ref.log);
  log.checkUsable();
  const { fingerprints } = log;
  const seen = {
    ...fingerprints.of(ref.run),
    position: ref.run,
    record: fingerprints.recordOf(ref.run),
  };
  return Buffer.from(JSON.stringify(seen)).toString('base64url');
}

/** The position that a run has now, given its `runIdentity`. Undefined if it has left the log. */
export async function findRun(
  { logSet }: OpenLogs,
  path: string,
  identity: string,
): Promise<number | undefined> {
  const log = logSet.log(path);
  log.checkUsable();
  const seen = seenRun.safeParse(tryParseJson(Buffer.from(identity, 'base64url').toString())).data;
  if (!seen || seen.position === null) return undefined;
  const { fingerprints } = log;
  if (fingerprints.runAt(seen.position)?.record().content === seen.record.content)
    return seen.position;
  await log.fingerprintAll();
  const [position] = matchRuns([seen], fingerprints.runs()).keys();
  return position;
}
