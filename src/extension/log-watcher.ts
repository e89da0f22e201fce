import { existsSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { CONFIG_NAME, LOG_NAME, partsPatternOf } from '../api';
import { isWithin } from './renames/moved-paths';

/** How long after a write the files are read again. A log that keeps growing is read this often. */
const DELAY_MILLISECONDS = 600;

export interface WatchedPaths {
  logs: readonly string[];
  configs: readonly string[];
  /** A folder to watch for new logs. */
  folder: string | undefined;
}

type Filter = (path: string) => boolean;

function mayBeLogIn(folder: string, path: string): boolean {
  const isStoredResult = relative(folder, path)
    .split(sep)
    .some((name) => name.endsWith('.untold'));
  return LOG_NAME.test(path) && !isStoredResult;
}

/** Calls back soon after a change to some logs, to the files that hold their runs, or to a configuration. */
export class LogWatcher implements vscode.Disposable {
  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly workspace = this.listen(
    '**/*',
    (path) => basename(path) === CONFIG_NAME || this.isMissingFolderOfLog(path),
  );
  private logs = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  /** Watchers that are already running are kept, so that no change is missed in between. */
  watch({ logs, configs, folder }: WatchedPaths): void {
    this.logs = new Set(logs);
    const isWatched: Filter = (path) => this.logs.has(path) || basename(path) === CONFIG_NAME;
    // A file's name may hold glob characters, so its whole folder is watched.
    for (const path of [...logs, ...configs]) this.add(dirname(path), '*', isWatched);
    for (const log of logs) {
      const parts = partsPatternOf(log);
      if (parts !== undefined) this.add(dirname(log), parts, () => this.logs.has(log));
    }
    if (folder !== undefined) this.add(folder, '**/*', (path) => mayBeLogIn(folder, path));
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.workspace, ...this.watchers.values()).dispose();
  }

  /**
   * When a folder is renamed or deleted, VS Code reports only the folder and not the files in it.
   */
  private isMissingFolderOfLog(path: string): boolean {
    return [...this.logs].some((log) => isWithin(log, path)) && !existsSync(path);
  }

  private add(folder: string, glob: string, matters: Filter): void {
    const key = `${glob} ${folder}`;
    if (this.watchers.has(key)) return;
    this.watchers.set(key, this.listen(new vscode.RelativePattern(folder, glob), matters));
  }

  private listen(pattern: vscode.GlobPattern, matters: Filter): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) {
      event(({ fsPath }) => {
        if (matters(fsPath)) this.callBackSoon();
      });
    }
    return watcher;
  }

  private callBackSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.onChange();
    }, DELAY_MILLISECONDS);
  }
}
