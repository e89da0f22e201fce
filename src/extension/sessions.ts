import * as vscode from 'vscode';
import type { Destination } from '../webview/protocol';
import { LogSession } from './log-session';
import { addressOf } from './text/run-uri';

export const VIEW_TYPES = { byDefault: 'untold.trajectory', onRequest: 'untold.log' };

/** A tab that replaces another opens a moment after the other closes. */
const CLOSE_DELAY_MILLISECONDS = 2000;

export function isLogTab(input: unknown): input is vscode.TabInputCustom {
  return (
    input instanceof vscode.TabInputCustom && Object.values(VIEW_TYPES).includes(input.viewType)
  );
}

function logOfTab({ input }: vscode.Tab): string | undefined {
  if (isLogTab(input)) return input.uri.fsPath;
  if (input instanceof vscode.TabInputTextDiff) return addressOf(input.original)?.log;
  return input instanceof vscode.TabInputText ? addressOf(input.uri)?.log : undefined;
}

/** The open logs. Each lasts while a tab shows something of it, or a command works on it. */
export class Sessions implements vscode.Disposable {
  private readonly opened = new vscode.EventEmitter<LogSession>();
  private readonly closed = new vscode.EventEmitter<LogSession>();
  readonly onDidOpen = this.opened.event;
  readonly onDidClose = this.closed.event;
  private readonly byPath = new Map<string, LogSession>();
  private readonly busy: LogSession[] = [];
  private readonly tabListener = vscode.window.tabGroups.onDidChangeTabs(() =>
    this.closeUnusedSoon(),
  );
  private closeTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly workerScript: string,
    /** Remembers which logs were added to which. */
    private readonly memory: vscode.Memento,
  ) {}

  /** The session whose own log this is. */
  own(path: string): LogSession {
    const known = this.byPath.get(path);
    if (known) return known;
    const session = new LogSession(path, this.workerScript, this.memory.get<string[]>(path, []));
    session.onDidChange(({ topic }) => {
      if (topic === 'log')
        void this.memory.update(path, session.logs.length > 1 ? session.logs.slice(1) : undefined);
    });
    this.byPath.set(path, session);
    this.opened.fire(session);
    return session;
  }

  /** A session that has this log open: the active one if it does, else any. */
  of(path: string): LogSession {
    const candidates = [this.active(), this.byPath.get(path), ...this.byPath.values()];
    return candidates.find((session) => session?.logs.includes(path)) ?? this.own(path);
  }

  active(): LogSession | undefined {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    const log = (tab && logOfTab(tab)) ?? '';
    return this.byPath.get(log) ?? [...this.byPath.values()].find(({ logs }) => logs.includes(log));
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
  activeRun(): Destination | undefined {
    const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    if (isLogTab(input)) return this.byPath.get(input.uri.fsPath)?.showing;
    return input instanceof vscode.TabInputText ? addressOf(input.uri) : undefined;
  }

  dispose(): void {
    clearTimeout(this.closeTimer);
    this.tabListener.dispose();
    for (const session of this.byPath.values()) session.dispose();
  }

  private closeUnusedSoon(): void {
    clearTimeout(this.closeTimer);
    this.closeTimer = setTimeout(() => this.closeUnused(), CLOSE_DELAY_MILLISECONDS);
  }

  private closeUnused(): void {
    const shown = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(logOfTab));
    for (const [path, session] of this.byPath) {
      if (session.logs.some((log) => shown.includes(log)) || this.busy.includes(session)) continue;
      this.byPath.delete(path);
      this.closed.fire(session);
      session.dispose();
    }
  }
}
