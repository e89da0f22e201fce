import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { AnalysisOptions } from '../analysis/analyse';
import type { JudgeChoice } from '../analysis/loaded-run';
import { CONFIG_NAME, entriesOf, findConfig, startLogService } from '../api';
import type { LogService } from '../api/service';
import type { Thread } from '../api/workers/thread';
import { refKey, type RunRef } from '../transcript/refs';
import type { Outcome } from '../transcript/run';
import type { Destination, Topic } from '../webview/protocol';
import { RunSummaries } from './run-summaries';
import { readSettings } from './settings';

/** How long after a write a file is read again. A log that keeps growing is read this often. */
const RELOAD_DELAY_MILLISECONDS = 600;

/** The logs that one editor shows together: their worker, and the choices made about them. */
export class LogSession implements vscode.Disposable {
  /** The editor's own log first, then those added to it. */
  logs: string[];
  /** The run that the custom editor shows, if it shows one. */
  showing: Destination | undefined;
  /** Where the next custom editor to load should start. */
  start: Destination | undefined;
  judgeChoice: JudgeChoice = { kind: 'judge' };
  readonly summaries = new RunSummaries();
  /** What models are doing now, and what that has cost. */
  activity: string | undefined;
  readonly undoStack: (() => Promise<unknown>)[] = [];

  private readonly changes = new vscode.EventEmitter<{ topic: Topic; about: RunRef | undefined }>();
  readonly onDidChange = this.changes.event;
  private readonly goldens = new Map<string, RunRef>();
  private readonly watchers: vscode.FileSystemWatcher[] = [];
  private readonly settingsListener = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration('untold.maskPersonalData')) this.reload();
  });
  private worker: Thread<LogService>;
  private opening: Promise<void>;
  private reloadTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly path: string,
    private readonly workerScript: string,
    added: readonly string[],
  ) {
    this.logs = [path, ...added];
    this.worker = startLogService(workerScript);
    this.opening = this.open();
    this.watch(`**/${CONFIG_NAME}`);
    for (const log of this.logs) this.watchFolderOf(log);
  }

  /** Rejects, saying what was found, if the file is no log. */
  async service(): Promise<LogService> {
    await this.opening;
    return this.worker.api;
  }

  /** Throws, and changes nothing, if the file is no log. */
  async add(log: string): Promise<void> {
    if (this.logs.includes(log)) return;
    await (await this.service()).open(log, findConfig(dirname(log)));
    this.logs.push(log);
    this.watchFolderOf(log);
    this.announce('log');
  }

  async remove(log: string): Promise<void> {
    this.logs = this.logs.filter((each) => each !== log);
    await (await this.service()).close(log);
    this.announce('log');
  }

  async refs(only?: Outcome): Promise<RunRef[]> {
    const service = await this.service();
    const ofLogs = this.logs.map(async (log) => {
      const entries = await entriesOf(service, log);
      return entries
        .filter(({ outcome }) => (only ?? outcome) === outcome)
        .map(({ position }) => ({ log, run: position }));
    });
    return (await Promise.all(ofLogs)).flat();
  }

  optionsFor(ref: RunRef): AnalysisOptions {
    return { judgeChoice: this.judgeChoice, golden: this.goldens.get(refKey(ref)) };
  }

  chooseGolden(ref: RunRef, golden: RunRef): void {
    this.goldens.set(refKey(ref), golden);
    this.announce('labels', ref);
  }

  /** Chooses whether the judge's stored reviews and highlights count. */
  useJudge(judgeChoice: JudgeChoice): void {
    this.judgeChoice = judgeChoice;
    this.announce('labels');
  }

  setActivity(activity: string | undefined): void {
    this.activity = activity;
    this.announce('rollouts');
  }

  /** @param about The one run that the change is about, if it is about only one. */
  announce(topic: Topic, about?: RunRef): void {
    this.changes.fire({ topic, about });
  }

  /** Reads the logs afresh, in a new worker if the last one has died. */
  reload(): void {
    if (this.worker.hasStopped) this.worker = startLogService(this.workerScript);
    this.opening = this.open();
    this.announce('log');
  }

  dispose(): void {
    clearTimeout(this.reloadTimer);
    for (const watcher of this.watchers) watcher.dispose();
    this.settingsListener.dispose();
    this.changes.dispose();
    void this.worker.stop();
  }

  private open(): Promise<void> {
    const open = (log: string): Promise<void> =>
      this.worker.api.open(log, findConfig(dirname(log)));
    // An added log that can no longer be read is closed, and the editor's own goes on.
    const reopenAdded = (log: string): Promise<void> =>
      open(log).catch(() => {
        this.logs = this.logs.filter((each) => each !== log);
      });
    const opening = Promise.all([
      this.worker.api.setMasking(readSettings().maskPersonalData),
      open(this.path),
      ...this.logs.slice(1).map(reopenAdded),
    ]).then(() => undefined);
    // `service()` reports the failure to its callers.
    opening.catch(() => undefined);
    return opening;
  }

  /** A file's name may hold glob characters, so its whole folder is watched. */
  private watchFolderOf(log: string): void {
    this.watch(new vscode.RelativePattern(dirname(log), '*'));
  }

  private watch(pattern: vscode.GlobPattern): void {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    this.watchers.push(watcher);
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete])
      event((uri) => this.noticeWrite(uri));
  }

  private noticeWrite({ fsPath }: vscode.Uri): void {
    if (!this.logs.includes(fsPath) && basename(fsPath) !== CONFIG_NAME) return;
    this.reloadTimer ??= setTimeout(() => {
      this.reloadTimer = undefined;
      this.reload();
    }, RELOAD_DELAY_MILLISECONDS);
  }
}
