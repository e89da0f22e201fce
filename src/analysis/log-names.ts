import { basename, dirname, relative, resolve, sep } from 'node:path';
import { groupBy } from '../transcript/group-by';
import type { RunRef } from '../transcript/refs';
import { excerpt } from '../transcript/text';

interface NamedRef extends RunRef {
  id?: string | null | undefined;
  task?: string | undefined;
}

function commonFolder([first = '', ...others]: readonly string[]): string {
  let folder = dirname(resolve(first));
  const isOutside = (path: string): boolean => relative(folder, path).startsWith(`..${sep}`);
  while (others.some(isOutside)) folder = dirname(folder);
  return folder;
}

/** Names logs and their runs for people, so that no two logs get the same name. */
export class LogNames {
  private readonly folders: Map<string, string>;

  constructor(private readonly logs: readonly string[]) {
    const byFileName = [...groupBy(logs, (path) => basename(path))];
    this.folders = new Map(byFileName.map(([name, group]) => [name, commonFolder(group)]));
  }

  /** The file's name, with enough of its folders to tell it from other logs of that name. */
  log(path: string): string {
    return relative(this.folders.get(basename(path)) ?? dirname(path), path);
  }

  /**
   * Lists runs, as in `3, 8 of a.json; 5 of b.json`. A run with no task is named by its id, if it
   * has one.
   */
  runs(refs: readonly NamedRef[]): string {
    const ofLogs = [...groupBy(refs, ({ log }) => log)].map(([log, members]) => {
      const names = members
        .toSorted((a, b) => a.run - b.run)
        .map(({ run, id, task }) => (task === undefined && id ? excerpt(id) : run))
        .join(', ');
      return this.logs.length > 1 ? `${names} of ${this.log(log)}` : names;
    });
    return ofLogs.join('; ');
  }
}
