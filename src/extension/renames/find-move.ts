import { existsSync, lstatSync, readdirSync, type BigIntStats } from 'node:fs';
import { dirname, join } from 'node:path';
import { LOG_NAME } from '../../api';
import { pathAfter, type Move } from './moved-paths';

/** Undefined if there is no such file, or it cannot be reached. */
export function statOf(path: string): BigIntStats | undefined {
  try {
    return lstatSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** A new file may be given the inode of a deleted one, so the inode alone proves nothing. */
function isSameFile(then: BigIntStats, now: BigIntStats | undefined): boolean {
  if (now?.dev !== then.dev || now.ino !== then.ino) return false;
  const isBornTogether = then.birthtimeNs > 0 && now.birthtimeNs === then.birthtimeNs;
  return isBornTogether || (now.mtimeNs === then.mtimeNs && now.size === then.size);
}

function outermostMissing(path: string): string {
  const parent = dirname(path);
  return parent === path || existsSync(parent) ? path : outermostMissing(parent);
}

/**
 * Finds where a missing log, or a folder above it, was renamed to. It looks beside the old name and
 * at the paths in `created`.
 */
export function findMove(
  log: string,
  lastSeen: BigIntStats,
  created: readonly string[],
): Move | undefined {
  const from = outermostMissing(log);
  if (!existsSync(dirname(from))) return undefined;
  const siblings = readdirSync(dirname(from)).map((name) => join(dirname(from), name));
  return [...siblings, ...created]
    .map((to) => ({ from, to }))
    .find((move) => {
      const path = pathAfter(move, log);
      // A name such as `log.json.bak` is a backup, and a new log is about to take the old name.
      return LOG_NAME.test(path) && isSameFile(lastSeen, statOf(path));
    });
}
