import { basename, dirname, relative, resolve, sep } from 'node:path';
import { groupBy } from '../transcript/group-by';

export type LogNamer = (path: string) => string;

function commonFolder([first = '', ...others]: readonly string[]): string {
  let folder = dirname(resolve(first));
  const isOutside = (path: string): boolean => relative(folder, path).startsWith(`..${sep}`);
  while (others.some(isOutside)) folder = dirname(folder);
  return folder;
}

/** Names a log by its file, with as many folders as tell it from others of that name. */
export function logNamer(paths: readonly string[]): LogNamer {
  const namesakes = [...groupBy(paths, (path) => basename(path))];
  const folders = new Map(namesakes.map(([name, group]) => [name, commonFolder(group)]));
  return (path) => relative(folders.get(basename(path)) ?? dirname(path), path);
}
