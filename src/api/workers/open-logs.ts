import type { AnalysisOptions } from '../../analysis/analyse';
import type { OpenLog } from '../../analysis/open-log';
import { PassingRuns } from '../../analysis/passing-runs';
import { RunIndex } from '../../analysis/run-index';
import { groupBy } from '../../transcript/group-by';
import { paired } from '../../transcript/lists';
import { refKey, type RunAddress, type RunRef } from '../../transcript/refs';
import { LogSet, type AnalysisJob } from './log-set';
import type { Promised } from './thread';
import { WorkerPool } from './worker-pool';

/** A run's analysis cannot be interrupted, and from this length on a user would notice the wait. */
const LONG_RUN_MESSAGES = 500;

/** A run to analyse, and how. */
export interface AnalysisRequest {
  ref: RunRef;
  options: AnalysisOptions;
}

/** The state behind a `LogService`: its logs, an index of each, and the threads that share long passes. */
export class OpenLogs {
  readonly logSet = new LogSet();
  readonly pool: WorkerPool;
  /** Only the user can turn this off, with a flag or a setting. */
  isMasking = true;
  private readonly indexes = new WeakMap<OpenLog, Promise<RunIndex>>();
  private passing: { version: number; runs: Promise<PassingRuns> } | undefined;

  /** @param isInteractive Whether a user waits for other answers while many runs are analysed. */
  constructor(
    workerScript: string,
    private readonly isInteractive: boolean,
  ) {
    this.pool = new WorkerPool(this.logSet, workerScript);
  }

  indexOf(path: string): Promise<RunIndex> {
    const log = this.logSet.log(path);
    const index = this.indexes.get(log) ?? this.buildIndex(log);
    this.indexes.set(log, index);
    return index;
  }

  /** The passing runs, in any open log, that have the same task id as this one. */
  async passingSiblings(ref: RunRef): Promise<RunRef[]> {
    return (await this.passingRuns()).siblingsOf(ref);
  }

  /** Works on one run, on another thread if it would keep this one busy for long. */
  async workOn<Result>(
    address: RunAddress,
    work: (logSet: LogSet | Promised<LogSet>) => Result | Promise<Result>,
  ): Promise<Result> {
    const isLong = this.logSet.run(address).messages.length >= LONG_RUN_MESSAGES;
    if (!this.isInteractive || !isLong) return work(this.logSet);
    const [result] = await this.pool.delegate([address], async (logSet) => [await work(logSet)]);
    return result as Result;
  }

  /** Shares the runs among the threads. A task's trials stay together, so that its golden runs are analysed once. */
  async analyseEach<Result>(
    requests: readonly AnalysisRequest[],
    work: (logSet: LogSet | Promised<LogSet>, batch: AnalysisJob[]) => Promise<Result[]>,
  ): Promise<Result[]> {
    const jobs: (AnalysisJob & { position: number })[] = [];
    for (const [position, request] of requests.entries())
      jobs.push({ ...request, position, candidates: await this.passingSiblings(request.ref) });
    const byTask = groupBy(jobs, ({ position, candidates: [first] }) =>
      first ? refKey(first) : position,
    );
    const ordered = [...byTask.values()].flat();
    const wouldBlock = this.isInteractive && (await this.hasLongRun(requests));
    const results = wouldBlock ? this.pool.delegate(ordered, work) : this.pool.share(ordered, work);
    return paired(ordered, await results)
      .sort(([a], [b]) => a.position - b.position)
      .map(([, result]) => result);
  }

  private async hasLongRun(requests: readonly AnalysisRequest[]): Promise<boolean> {
    for (const { ref } of requests) {
      const entry = (await this.indexOf(ref.log)).entryAt(ref.run);
      if (entry && entry.messageCount >= LONG_RUN_MESSAGES) return true;
    }
    return false;
  }

  private passingRuns(): Promise<PassingRuns> {
    const { version } = this.logSet;
    if (this.passing?.version !== version) this.passing = { version, runs: this.findPassingRuns() };
    return this.passing.runs;
  }

  private async findPassingRuns(): Promise<PassingRuns> {
    const indexes = new Map<string, RunIndex>();
    for (const path of this.logSet.paths()) indexes.set(path, await this.indexOf(path));
    return new PassingRuns(indexes);
  }

  private async buildIndex(log: OpenLog): Promise<RunIndex> {
    const positions = log.fingerprints.positions();
    const found = await this.pool.share(positions, (logSet, batch) =>
      logSet.entries(batch, log.path),
    );
    log.checkUsable();
    // A run that a worker could not read is tried again here, so that this thread records the damage.
    const logged = positions.flatMap(
      (position) => found[position] ?? log.loggedEntry(position) ?? [],
    );
    return new RunIndex(await log.entriesFrom(logged));
  }
}
