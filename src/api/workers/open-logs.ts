import type { AnalysisOptions } from '../../analysis/analyse';
import type { OpenLog } from '../../analysis/open-log';
import { PassingRuns } from '../../analysis/passing-runs';
import { RunIndex } from '../../analysis/run-index';
import { groupBy } from '../../transcript/group-by';
import { paired } from '../../transcript/lists';
import { refKey, type RunRef } from '../../transcript/refs';
import { LogSet, type AnalysisJob } from './log-set';
import type { Promised } from './thread';
import { WorkerPool } from './worker-pool';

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

  constructor(workerScript: string) {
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
    return paired(ordered, await this.pool.share(ordered, work))
      .sort(([a], [b]) => a.position - b.position)
      .map(([, result]) => result);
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
