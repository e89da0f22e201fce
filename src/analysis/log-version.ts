import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { contentKey, Store } from '../store/store';
import { PASSED_OVER } from '../store/passed-over';
import { partsPatternOf } from './log-parts';

/**
 * Storing a result changes the modification time of its run's folder, so the files inside need not
 * be checked.
 */
const STORE_DEPTH = 2;
const PARTS_DEPTH = 4;

/** The identity, size and times of a path, and of what lies at most `depth` levels below it. */
function statesOf(path: string, depth = 0): string[] {
  try {
    const stats = statSync(path);
    const names = stats.isDirectory() && depth > 0 ? readdirSync(path) : [];
    const inside = names
      .filter((name) => !PASSED_OVER.test(name))
      .flatMap((name) => statesOf(join(path, name), depth - 1));
    return [[path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(' '), ...inside];
  } catch {
    // If this path is needed, the error is reported when the log is opened.
    return [];
  }
}

function statesOfParts(log: string): string[] {
  const [folder] = partsPatternOf(log)?.split('/') ?? [];
  if (folder === undefined) return [];
  return statesOf(join(dirname(log), folder === '*' ? '' : folder), PARTS_DEPTH);
}

export interface LogVersion {
  /** This changes whenever a file that holds the runs changes. */
  runs: string;
  /** This also changes when the stored results or the configuration change. */
  whole: string;
}

/** Tells whether a log has changed, without reading it. */
export function versionOfLog(log: string, config: string | undefined): LogVersion {
  const runs = contentKey([statesOf(log), statesOfParts(log)]);
  const stored = statesOf(new Store(log).folder, STORE_DEPTH);
  return { runs, whole: contentKey([runs, stored, config === undefined ? [] : statesOf(config)]) };
}
