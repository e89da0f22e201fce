import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import type * as vscode from 'vscode';

const KEY = 'movedPaths';
const MOST_REMEMBERED = 100;

/** A file or folder that was renamed or moved. */
export interface Move {
  from: string;
  to: string;
}

export function isWithin(path: string, fileOrFolder: string): boolean {
  return path === fileOrFolder || path.startsWith(fileOrFolder + sep);
}

export function pathAfter({ from, to }: Move, path: string): string {
  return isWithin(path, from) ? to + path.slice(from.length) : path;
}

/** The latest renames of logs, for the tabs and choices that still hold an old path. */
export class MovedPaths {
  constructor(private readonly memory: vscode.Memento) {}

  async record(move: Move): Promise<void> {
    const others = this.moves().filter(({ from }) => from !== move.from);
    await this.memory.update(KEY, [...others, move].slice(-MOST_REMEMBERED));
  }

  currentPathOf(log: string): string {
    return existsSync(log) ? log : this.moves().reduce((path, move) => pathAfter(move, path), log);
  }

  private moves(): Move[] {
    return this.memory.get<Move[]>(KEY, []);
  }
}
