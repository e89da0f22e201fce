import * as vscode from 'vscode';
import * as z from 'zod/v4';
import type { Destination } from '../webview/protocol';
import { LogSelection, type SavedSelection } from './log-selection';
import { LogSession } from './log-session';
import { MovedPaths } from './renames/moved-paths';
import { addressOf } from './text/run-uri';
import type { MaybeTracked } from './tracked-run';

export const VIEW_TYPES = { byDefault: 'untold.trajectory', onRequest: 'untold.log' };

/**
 * A session is closed only after this delay, because a tab that replaces another opens a moment
 * after the first closes.
 */
const CLOSE_DELAY_MILLISECONDS = 2000;

/** Version 0.1 saved only the list of added logs. */
const savedSelection: z.ZodType<SavedSelection> = z
  .union([
    z.array(z.string()).transform((added) => ({ added })),
    z.object({
      added: z.array(z.string()),
      folder: z.string().optional(),
      removed: z.array(z.string()).optional(),
    }),
  ])
  .catch({ added: [] });

export function isLogTab(input: unknown): input is vscode.TabInputCustom {
  return (
    input instanceof vscode.TabInputCustom && Object.values(VIEW_TYPES).includes(input.viewType)
  );
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** The open logs. Each lasts while a tab shows something of it, or a command works on it. */
export class Sessions implements vscode.Disposable {
  private readonly opened = new vscode.EventEmitter<LogSession>();
  private readonly closed = new vscode.EventEmitter<LogSession>();
  readonly onDidOpen = this.opened.event;
  readonly onDidClose = this.closed.event;
  readonly movedPaths: MovedPaths;
  private readonly byPath = new Map<string, LogSession>();
  private readonly busy: LogSession[] = [];
  private readonly tabListener = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
    for (const { input } of closed) if (isLogTab(input)) this.forgetFolder(input.uri.fsPath);
    this.closeUnusedSoon();
  });
  private closeTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly workerScript: string,
    /** Remembers which logs were added to which, and the choices made about them. */
    private readonly memory: vscode.Memento,
  ) {
    this.movedPaths = new MovedPaths(memory);
  }

  all(): LogSession[] {
    return [...this.byPath.values()];
  }

  /** The session whose main log is this path. It is created if there is none. */
  own(
    path: string,
    selection = new LogSelection(path, savedSelection.parse(this.memory.get(path))),
  ): LogSession {
    const known = this.byPath.get(path);
    if (known) return known;
    const session = new LogSession(path, selection, this.workerScript, this.memory);
    void this.memory.update(path, selection.toSaved());
    session.onDidChange(({ topic }) => {
      if (topic === 'log') void this.memory.update(path, selection.toSaved());
    });
    this.byPath.set(path, session);
    this.opened.fire(session);
    return session;
  }

  /** A session that has this log open: the active one if it does, else any. */
  of(log: string): LogSession {
    const path = this.movedPaths.currentPathOf(log);
    const candidates = [this.active(), this.byPath.get(path), ...this.byPath.values()];
    return candidates.find((session) => session?.has(path)) ?? this.own(path);
  }

  active(): LogSession | undefined {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    const log = (tab && this.logOfTab(tab)) ?? '';
    return this.byPath.get(log) ?? [...this.byPath.values()].find((session) => session.has(log));
  }

  /** Keeps a session open for the length of some work, even while no tab shows it. */
  async using(session: LogSession, work: (session: LogSession) => unknown): Promise<void> {
    this.busy.push(session);
    try {
      await work(session);
    } finally {
      this.busy.splice(this.busy.indexOf(session), 1);
      this.closeUnusedSoon();
    }
  }

  /** The run that the active tab shows. */
  activeRun(): MaybeTracked<Destination> | undefined {
    const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    if (isLogTab(input)) return this.byPath.get(input.uri.fsPath)?.showing;
    return input instanceof vscode.TabInputText ? addressOf(input.uri) : undefined;
  }

  dispose(): void {
    clearTimeout(this.closeTimer);
    this.tabListener.dispose();
    for (const session of this.byPath.values()) session.dispose();
  }

  /** The log that a run's document, draft or brief belongs to. */
  logOfUri(uri: vscode.Uri): string | undefined {
    const address = addressOf(uri);
    return address && this.movedPaths.currentPathOf(address.log);
  }

  private logOfTab({ input }: vscode.Tab): string | undefined {
    if (isLogTab(input)) return input.uri.fsPath;
    if (input instanceof vscode.TabInputTextDiff) return this.logOfUri(input.original);
    return input instanceof vscode.TabInputText ? this.logOfUri(input.uri) : undefined;
  }

  /**
   * A folder is shown in the tab of its first log. When that tab closes the folder is forgotten, so
   * that the log next opens alone.
   */
  private forgetFolder(path: string): void {
    const isStillShown = allTabs().some(
      ({ input }) => isLogTab(input) && input.uri.fsPath === path,
    );
    if (isStillShown) return;
    const session = this.byPath.get(path);
    const { added, folder } = savedSelection.parse(this.memory.get(path));
    if (folder === undefined) return;
    if (session) session.showFolder(undefined);
    else void this.memory.update(path, { added });
  }

  private closeUnusedSoon(): void {
    clearTimeout(this.closeTimer);
    this.closeTimer = setTimeout(() => this.closeUnused(), CLOSE_DELAY_MILLISECONDS);
  }

  private closeUnused(): void {
    const shown = allTabs().flatMap((tab) => this.logOfTab(tab) ?? []);
    for (const [path, session] of this.byPath) {
      if (shown.some((log) => session.has(log)) || this.busy.includes(session)) continue;
      this.byPath.delete(path);
      this.closed.fire(session);
      session.dispose();
    }
  }
}
