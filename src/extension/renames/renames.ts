import type { BigIntStats } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { moveStoredResults } from '../../api';
import { openLog } from '../log-editor';
import type { LogSelection } from '../log-selection';
import type { LogSession } from '../log-session';
import { inform, showFailure } from '../notify';
import { allTabs, isLogTab, type Sessions } from '../sessions';
import { findMove, statOf } from './find-move';
import { isWithin, type Move } from './moved-paths';

const MOST_CREATED = 200;

/** What is needed to open a view again under its log's new name. */
interface ClosedView {
  column: vscode.ViewColumn;
  selection: LogSelection;
  showing: LogSession['showing'];
}

/** Moves a log's views and stored results with it when it is renamed, in VS Code or outside it. */
export class Renames {
  private readonly lastSeen = new Map<string, BigIntStats>();
  /** The paths that have lately appeared in the workspace, to which a log may have been moved. */
  private created: string[] = [];
  /** The views that were closed for a rename, keyed by the old path. */
  private readonly closedViews = new Map<string, ClosedView[]>();
  private queue = Promise.resolve();

  constructor(private readonly sessions: Sessions) {}

  register(): vscode.Disposable[] {
    const watcher = vscode.workspace.createFileSystemWatcher('**/*', false, true, true);
    watcher.onDidCreate(({ fsPath }) => {
      this.created = [...this.created, fsPath].slice(-MOST_CREATED);
    });
    return [
      watcher,
      // Views are closed first, or VS Code would replace each with a text editor on the new name.
      vscode.workspace.onWillRenameFiles((event) =>
        event.waitUntil(Promise.all(event.files.map(({ oldUri }) => this.close(oldUri.fsPath)))),
      ),
      vscode.workspace.onDidRenameFiles(({ files }) => {
        for (const { oldUri, newUri } of files)
          this.inTurn(() => this.follow({ from: oldUri.fsPath, to: newUri.fsPath }));
      }),
      this.sessions.onDidOpen((session) => {
        this.inspect(session);
        session.onDidChange(({ topic }) => {
          if (topic === 'log') this.inspect(session);
        });
      }),
    ];
  }

  /** Handles renames one at a time, because the same rename can be reported twice. */
  private inTurn(work: () => Promise<void>): void {
    this.queue = this.queue.then(work).catch((error: unknown) => void showFailure(error));
  }

  /**
   * A rename in a shell is reported only as a deletion, so this searches for any log that has gone
   * missing.
   */
  private inspect(session: LogSession): void {
    this.inTurn(async () => {
      for (const log of new Set([...session.logs, ...session.selection.paths()])) {
        const [then, now] = [this.lastSeen.get(log), statOf(log)];
        if (now) this.lastSeen.set(log, now);
        const move = then && !now ? findMove(log, then, this.created) : undefined;
        if (!move) continue;
        await this.close(move.from);
        await this.follow(move);
      }
    });
  }

  private async close(renamed: string): Promise<void> {
    const views: ClosedView[] = [];
    const tabs: vscode.Tab[] = [];
    for (const tab of allTabs()) {
      const { input, group } = tab;
      if (!isLogTab(input) || !isWithin(input.uri.fsPath, renamed)) continue;
      const { selection, showing } = this.sessions.own(input.uri.fsPath);
      views.push({ column: group.viewColumn, selection: selection.copy(), showing });
      tabs.push(tab);
    }
    if (tabs.length === 0) return;
    this.closedViews.set(renamed, views);
    await vscode.window.tabGroups.close(tabs, true);
  }

  private async follow(move: Move): Promise<void> {
    const { from, to } = move;
    const views = this.closedViews.get(from) ?? [];
    this.closedViews.delete(from);
    const logs = [...this.lastSeen.keys()].filter((log) => isWithin(log, from));
    for (const log of logs) this.lastSeen.delete(log);

    const hadResults = await moveStoredResults(from, to);
    if (hadResults)
      inform(`The labels and results of ${basename(from)} moved to ${basename(to)}.untold.`);
    if (!hadResults && logs.length === 0) return;
    await this.sessions.movedPaths.record(move);
    for (const session of this.sessions.all()) {
      if (isWithin(session.path, from)) continue;
      session.selection.follow(move);
      session.reload();
    }
    for (const view of views) await this.reopen(view, move);
  }

  private async reopen({ column, selection, showing }: ClosedView, move: Move): Promise<void> {
    selection.follow(move);
    const session = this.sessions.own(selection.own, selection);
    session.showing = showing;
    await this.sessions.using(session, () => openLog(vscode.Uri.file(session.path), column));
  }
}
