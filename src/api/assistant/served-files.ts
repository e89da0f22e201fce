import { realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { logsIn } from '../../analysis/find-logs';

export interface ServedFiles {
  files: string[];
  /** Why each of the other files in the folders is not served. */
  refused: Map<string, string>;
}

const LEADS_OUT =
  'This is a link that leads out of the folder. To serve it, the user must name it as a path of its own.';

function leadsOut(file: string, folder: string): boolean {
  // A broken link is allowed here, and fails later when it is opened.
  if (!statSync(file, { throwIfNoEntry: false })) return false;
  const path = relative(realpathSync(folder), realpathSync(file));
  return path.startsWith(`..${sep}`) || isAbsolute(path);
}

/** Expands paths to files. A folder gives its logs, except links that lead outside it. */
export function servedFiles(paths: readonly string[]): ServedFiles {
  const files = new Set<string>();
  const outside = new Set<string>();
  for (const path of paths.map((each) => resolve(each))) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) files.add(path);
    else for (const file of logsIn(path)) (leadsOut(file, path) ? outside : files).add(file);
  }
  const refused = [...outside].filter((file) => !files.has(file));
  return { files: [...files], refused: new Map(refused.map((file) => [file, LEADS_OUT])) };
}
