import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseFile } from '../formats/bytes/json-text';
import { objectAt } from '../formats/fields';
import { isJobResult, isTrialResult, RESULT_FILE } from '../formats/records/harbor';
import { PASSED_OVER } from '../store/passed-over';
import { CONFIG_NAME } from './config';

export const LOG_NAME = /\.(?:jsonl?|ndjson|traj|eval)(?:\.gz)?$/i;
const DEEPEST = 6;
const INSPECT_LOG = /\.eval$|^\d{4}-\d\d-\d\dT.*\.json$/;
const INSPECT_LISTS = ['logs.json', 'listing.json', 'eval-set.json'];

function isHarborResult(path: string): boolean {
  try {
    const result = objectAt(parseFile(path));
    return isJobResult(result) || isTrialResult(result);
  } catch {
    // The error is reported later, when the file is opened as a log.
    return false;
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // If a broken link has a log's name, the error is reported when it is opened.
    return false;
  }
}

/** Called for each subfolder that cannot be listed. */
type OnUnreadable = (folder: string, error: unknown) => void;

/** The files in a folder that may be logs. A benchmark's own folder is one log, named by its index file. */
export function logsIn(root: string, onUnreadable: OnUnreadable = () => undefined): string[] {
  const visited = new Set<string>();

  const inSubfolder = (folder: string, depth: number): string[] => {
    try {
      return inFolder(folder, depth);
    } catch (error) {
      onUnreadable(folder, error);
      return [];
    }
  };

  const inFolder = (folder: string, depth: number): string[] => {
    // Links may lead to one folder twice.
    const real = realpathSync(folder);
    if (visited.has(real)) return [];
    visited.add(real);
    const names = readdirSync(folder)
      .filter((name) => !PASSED_OVER.test(name))
      .sort((a, b) => a.localeCompare(b));
    const has = (name: string): boolean => names.includes(name);
    if (has(RESULT_FILE) && isHarborResult(join(folder, RESULT_FILE)))
      return [join(folder, RESULT_FILE)];
    const ownsFolders = has('result_summary.json') || (has('results.json') && has('simulations'));
    const notLogs = [
      CONFIG_NAME,
      ...(names.some((name) => INSPECT_LOG.test(name)) ? INSPECT_LISTS : []),
    ];
    return names.flatMap((name) => {
      const path = join(folder, name);
      if (isFolder(path))
        return depth < DEEPEST && !ownsFolders ? inSubfolder(path, depth + 1) : [];
      return LOG_NAME.test(name) && !notLogs.includes(name) ? path : [];
    });
  };

  return inFolder(root, 0);
}
