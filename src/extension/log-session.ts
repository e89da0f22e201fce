import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { AnalysisOptions } from '../analysis/analyse';
import type { JudgeChoice } from '../analysis/loaded-run';
import type { ConfigFile } from '../analysis/read-config';
import {
  describeRename,
  entriesOf,
  findConfig,
  openWithResults,
  readConfigFile,
  startLogService,
} from '../api';
import type { LogService } from '../api/service';
import type { Thread } from '../api/workers/thread';
import { refOf, type RunRef } from '../transcript/refs';
import type { Outcome } from '../transcript/run';
import { messageOf } from '../transcript/text';
import type { Destination, Topic } from '../webview/protocol';
import { ChosenGoldens, type ChosenGolden } from './chosen-goldens';
import type { LogSelection } from './log-selection';
import { LogWatcher } from './log-watcher';
import { inform } from './notify';
import { MovedPaths } from './renames/moved-paths';
import { RunSummaries } from './run-summaries';
import { readSettings } from './settings';
import { RUN_IS_GONE, track, type MaybeTracked, type TrackedRun } from './tracked-run';

/** The logs that one editor shows together: their worker, and the choices made about them. */
export class LogSession implements vscode.Disposable {
  /** The logs that could be read at the last attempt, the editor's own first. */
  logs: string[];
  /** Maps each unreadable log to the reason. Such a log is tried again whenever it changes. */
  unreadable = new Map<string, string>();
  /** The configuration files that apply to the logs. */
  configs: ConfigFile[] = [];
  /** The run that the custom editor shows, if it shows one. */
  showing: MaybeTracked<Destination> | undefined;
  /** Where the next custom editor to load should start. */
  start: Destination | undefined;
  judgeChoice: JudgeChoice = { kind: 'judge' };
  readonly summaries = new RunSummaries();
  /** What models are doing now, and what that has cost. */
  activity: string | undefined;
  readonly undoStack: (() => Promise<unknown>)[] = [];

  private readonly changes = new vscode.EventEmitter<{ topic: Topic; about: RunRef | undefined }>();
  readonly onDidChange = this.changes.event;
  private readonly goldens: ChosenGoldens;
  private readonly movedPaths: MovedPaths;
  private readonly watcher = new LogWatcher(() => this.reload());
  private readonly settingsListener = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration('untold.maskPersonalData')) this.reload();
  });
  private readonly openedBefore = new Set<string>();
  private worker: Thread<LogService>;
  private opening = Promise.resolve();
  private isOpeningQueued = false;
  private isDisposed = false;

  constructor(
    readonly path: string,
    readonly selection: LogSelection,
    private readonly workerScript: string,
    memory: vscode.Memento,
  ) {
    this.logs = [path];
    this.goldens = new ChosenGoldens(memory);
    this.movedPaths = new MovedPaths(memory);
    this.worker = startLogService(workerScript);
    this.reload();
  }

  /** Rejects, saying what was found, if none of the files can be read as a log. */
  async service(): Promise<LogService> {
    await this.opening;
    if (this.logs.length === 0) throw new Error(this.unreadable.get(this.path));
    return this.worker.api;
  }

  /** Whether the log belongs to this session, even if it cannot be read just now. */
  has(log: string): boolean {
    return this.logs.includes(log) || this.unreadable.has(log) || this.selection.isNamed(log);
  }

  /** Throws, and changes nothing, if the file is no log. */
  async add(log: string): Promise<void> {
    await this.service();
    if (this.logs.includes(log)) return;
    const configs = new Map(this.configs.map((file) => [file.path, file]));
    await this.openLog(log, configOf(log, configs));
    this.selection.add(log);
    this.logs = [...new Set([...this.logs, log])];
    this.configs = [...configs.values()];
    this.watch(this.selection.paths());
    await this.locateGoldens();
    this.announce('log');
  }

  remove(log: string): void {
    this.selection.remove(log);
    this.reload();
  }

  /** Shows every log in a folder beside the editor's own log. Pass undefined to stop. */
  showFolder(folder: string | undefined): void {
    this.selection.setFolder(folder);
    this.reload();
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

  /** Call this before anything that waits for the user, since the log may change meanwhile. */
  async track(ref: RunRef): Promise<TrackedRun> {
    return track(await this.service(), ref);
  }

  /** Where a run is now. Undefined if it has left its log. */
  async find(ref: MaybeTracked<RunRef>): Promise<RunRef | undefined> {
    const { identity } = ref;
    if (identity === undefined) return refOf(ref);
    const service = await this.service();
    // The file is checked here too, because the watcher reports a rewrite only after a delay.
    if (this.logs.includes(ref.log) && (await service.isRewritten(ref.log))) {
      this.reload();
      await this.service();
    }
    return this.findInWorker({ ...ref, identity });
  }

  /** Like `find`, but throws if the run has left its log. */
  async locate(ref: MaybeTracked<RunRef>): Promise<RunRef> {
    const found = await this.find(ref);
    if (!found) throw new Error(RUN_IS_GONE);
    return found;
  }

  optionsFor(ref: RunRef): AnalysisOptions {
    return { judgeChoice: this.judgeChoice, golden: this.goldens.of(ref) };
  }

  async chooseGolden(choice: ChosenGolden): Promise<void> {
    await this.goldens.save(choice);
    const ref = await this.locate(choice.run);
    await this.locateGoldens();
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

  /** Reads the logs afresh, once any reading that is under way has ended. */
  reload(): void {
    if (!this.isOpeningQueued) {
      this.isOpeningQueued = true;
      const openAll = (): Promise<void> => {
        this.isOpeningQueued = false;
        return this.openAll();
      };
      this.opening = this.opening.then(openAll, openAll);
      // `service()` reports a failure to its callers.
      this.opening.catch(() => undefined);
    }
    this.announce('log');
  }

  dispose(): void {
    this.isDisposed = true;
    this.watcher.dispose();
    this.settingsListener.dispose();
    this.changes.dispose();
    void this.worker.stop();
  }

  private async openAll(): Promise<void> {
    if (this.isDisposed) return;
    if (this.worker.hasStopped) this.worker = startLogService(this.workerScript);
    const { api } = this.worker;
    const paths = this.selection.paths();
    const configs = new Map<string, ConfigFile>();
    const sources = paths.map((path) => configOf(path, configs));
    this.configs = [...configs.values()];
    this.watch(paths);
    await api.setMasking(readSettings().maskPersonalData);

    const logs: string[] = [];
    const unreadable = new Map<string, string>();
    for (const [position, path] of paths.entries()) {
      try {
        await this.openLog(path, sources[position]);
        logs.push(path);
      } catch (error) {
        // A file that was never readable and was not chosen by name is not reported, since a folder
        // may hold other JSON files.
        if (this.has(path)) unreadable.set(path, messageOf(error));
      }
    }
    const dropped = this.logs.filter((log) => !logs.includes(log));
    this.logs = logs;
    this.unreadable = unreadable;
    // Dropped logs are closed, or their stale contents would make the analysis of the other logs
    // fail.
    for (const log of dropped) await api.close(log);
    await this.locateGoldens();
  }

  private locateGoldens(): Promise<void> {
    // A choice about a log that cannot be read just now must not keep the others from opening.
    return this.goldens.locate((run) => this.findInWorker(run).catch(() => undefined));
  }

  private async findInWorker({ log: then, identity }: TrackedRun): Promise<RunRef | undefined> {
    const log = this.movedPaths.currentPathOf(then);
    if (!this.logs.includes(log))
      throw new Error(this.unreadable.get(log) ?? `${basename(log)} is not open in this view.`);
    const run = await this.worker.api.findRun(log, identity);
    return run === undefined ? undefined : { log, run };
  }

  private async openLog(path: string, config: ConfigFile | undefined): Promise<void> {
    const { api } = this.worker;
    // Renames are looked for only at the first opening. Otherwise this log could take the results
    // of a copy that is briefly missing.
    if (this.openedBefore.has(path)) return api.open(path, config);
    const { renamedFrom } = await openWithResults(api, path, config);
    this.openedBefore.add(path);
    if (renamedFrom !== undefined) inform(describeRename(renamedFrom));
  }

  private watch(logs: readonly string[]): void {
    const configs = this.configs.map(({ path }) => path);
    this.watcher.watch({ logs, configs, folder: this.selection.folder });
  }
}

/** The configuration that applies to a log. It is read and added to `known` unless it is there already. */
function configOf(log: string, known: Map<string, ConfigFile>): ConfigFile | undefined {
  const path = findConfig(dirname(log));
  if (path === undefined) return undefined;
  if (!known.has(path)) known.set(path, readConfigFile(path));
  return known.get(path);
}
