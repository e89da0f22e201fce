import { dirname, resolve } from 'node:path';
import PQueue from 'p-queue';
import type { AnalysisOptions } from '../../analysis/analyse';
import { findConfig } from '../../analysis/config';
import { LogNames } from '../../analysis/log-names';
import { versionOfLog, type LogVersion } from '../../analysis/log-version';
import { readConfigFile } from '../../analysis/read-config';
import type { SummarisedRun } from '../../analysis/summaries/task-changes';
import { mergeMaskConfigs, type MaskConfig } from '../../scanners/masking/config';
import { PersonalData } from '../../scanners/masking/personal-data';
import { Placeholders } from '../../scanners/masking/placeholders';
import { messageOf } from '../../transcript/text';
import { entriesOf, summarise } from '../check';
import type { LogService } from '../service';
import { servedFiles } from './served-files';

/** Stored reviews count, whichever judge made them. */
export const ANALYSIS: AnalysisOptions = { judgeChoice: { kind: 'judge' } };
const MOST_NAMES_OFFERED = 10;

export interface Serving {
  /** The files and folders to serve. This is called again for each answer. */
  paths(): readonly string[];
  isMasking(): boolean;
  /** The path of a log's configuration. By default, the nearest one is used. */
  configOf?(log: string): string | undefined;
}

interface OpenedLog extends LogVersion {
  problem: string | undefined;
  /** This is kept for an unreadable log too, since the reason may quote it. */
  mask: MaskConfig | undefined;
}

/** The logs that an assistant may read, as they are on disk now. Nothing here writes or calls a model. */
export class ServedLogs {
  /** The logs that could be read. */
  paths: string[] = [];
  /** Maps each unreadable file to the reason. */
  unreadable = new Map<string, string>();
  private names = new LogNames([]);
  private readonly opened = new Map<string, OpenedLog>();
  private readonly summaries = new Map<string, SummarisedRun[]>();
  /** Logs whose runs have changed since the last answer. */
  private readonly changed = new Set<string>();
  /**
   * Requests run one at a time, because a log must not be reopened while another request is reading
   * it.
   */
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(
    readonly service: LogService,
    private readonly serving: Serving,
  ) {}

  /**
   * Refreshes the logs and runs `work`. It also returns the names of the logs that have changed
   * since the last call.
   */
  read<Result>(
    work: () => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<{ result: Result; changed: string[] }> {
    return this.queue.add(async () => {
      signal?.throwIfAborted();
      await this.refresh();
      const result = await work().catch(async (error: unknown) => {
        // A log may have been rewritten while it was being read.
        if (await this.refresh()) return work();
        throw error;
      });
      const changed = [...this.changed].map((path) => this.nameOf(path));
      this.changed.clear();
      return { result, changed };
    });
  }

  /** Waits until every pending request has been answered. */
  idle(): Promise<void> {
    return this.queue.onIdle();
  }

  nameOf(path: string): string {
    return this.names.log(path);
  }

  /**
   * Finds a served log by its name or path. It never reads the disk, so no other file can be
   * reached.
   */
  find(name: string | undefined): string {
    const [only] = this.paths;
    if (name === undefined && only !== undefined && this.paths.length === 1) return only;
    const isNamed = (path: string): boolean =>
      name !== undefined && (this.nameOf(path) === name || path === resolve(name));
    const path = this.paths.find(isNamed);
    if (path !== undefined) return path;
    const [, problem] = [...this.unreadable].find(([each]) => isNamed(each)) ?? [];
    if (problem !== undefined) throw new Error(`That log cannot be read. ${problem}`);
    if (only === undefined) throw new Error('No log can be read. List the logs to see why.');
    const offered = this.paths.slice(0, MOST_NAMES_OFFERED).map((each) => this.nameOf(each));
    const more = this.paths.length > offered.length ? ' List the logs for the rest.' : '';
    const fault = name === undefined ? 'Several logs are served.' : 'No such log is served.';
    throw new Error(`${fault} Give one of these names: ${offered.join(', ')}.${more}`);
  }

  async summariesOf(log: string): Promise<SummarisedRun[]> {
    const known = this.summaries.get(log);
    if (known) return known;
    const refs = (await entriesOf(this.service, log)).map(({ position }) => ({
      log,
      run: position,
    }));
    const rows = await summarise(this.service, refs, () => ANALYSIS);
    this.summaries.set(log, rows);
    return rows;
  }

  /** Masks text that belongs to no one run, such as an error that quotes a file. */
  maskPlain(text: string): string {
    if (!this.serving.isMasking()) return text;
    const configs = [...this.opened.values()].flatMap(({ mask }) => mask ?? []);
    return new Placeholders(new PersonalData(mergeMaskConfigs(configs))).mask(text);
  }

  /** Opens new or changed logs and closes removed ones. Returns whether anything changed. */
  private async refresh(): Promise<boolean> {
    await this.service.setMasking(this.serving.isMasking());
    const { files, refused } = servedFiles(this.serving.paths());
    const gone = [...this.opened.keys()].filter((path) => !files.includes(path));
    for (const path of gone) {
      this.opened.delete(path);
      await this.service.close(path);
    }
    let hasChanged = gone.length > 0;
    this.paths = [];
    this.unreadable = refused;
    for (const path of files) {
      if (await this.openIfChanged(path)) hasChanged = true;
      const problem = this.opened.get(path)?.problem;
      if (problem === undefined) this.paths.push(path);
      else this.unreadable.set(path, problem);
    }
    this.names = new LogNames([...this.paths, ...this.unreadable.keys()]);
    // A run may be compared with a passing run of any log, so one change outdates all summaries.
    if (hasChanged) this.summaries.clear();
    return hasChanged;
  }

  private async openIfChanged(path: string): Promise<boolean> {
    const config = this.serving.configOf?.(path) ?? findConfig(dirname(path));
    const version = versionOfLog(path, config);
    const before = this.opened.get(path);
    if (before?.whole === version.whole) return false;
    if (before && before.runs !== version.runs) this.changed.add(path);
    let problem: string | undefined;
    try {
      // `openWithResults` would also move or upgrade stored results, which is a write.
      await this.service.open(path, config);
    } catch (error) {
      problem = messageOf(error);
      await this.service.close(path);
    }
    const mask = config === undefined ? undefined : readConfigFile(config).config.mask;
    this.opened.set(path, { ...version, problem, mask });
    return true;
  }
}
