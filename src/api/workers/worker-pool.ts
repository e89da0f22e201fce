import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { ConfigSource } from '../../analysis/read-config';
import { STANDARD_INPUT } from '../../formats/bytes/standard-input';
import { chunksOf } from '../../transcript/lists';
import type { LogSet } from './log-set';
import { Thread, type Promised } from './thread';

/** A smaller log is finished before another thread could start. */
const WORTH_SHARING_BYTES = 12 * 2 ** 20;
/** Each worker uses about 80 MB of memory. */
const MOST_WORKERS = 2;
const BATCH = 32;
/** Each worker gets several batches ahead, because this thread is often too busy to send the next. */
const QUEUED_BATCHES = 3;

interface PoolWorker {
  thread: Thread<LogSet>;
  /** For each log, whether the worker opened the same version of the file as this thread. */
  openings: Map<string, Promise<boolean>>;
}

type Work<Item, Result> = (
  logSet: LogSet | Promised<LogSet>,
  batch: Item[],
) => Result[] | Promise<Result[]>;

/** Shares long passes between this thread and worker threads, which open the same logs. */
export class WorkerPool {
  private readonly configs = new Map<string, ConfigSource>();
  private readonly workers: PoolWorker[] = [];

  constructor(
    private readonly logSet: LogSet,
    private readonly script: string,
  ) {}

  configOf(path: string): ConfigSource {
    return this.configs.get(path);
  }

  async open(path: string, config: ConfigSource): Promise<void> {
    // The workers start up while this thread scans the log.
    const size = path === STANDARD_INPUT ? 0 : statSync(path).size;
    if (size >= WORTH_SHARING_BYTES)
      this.startWorkers(Math.min(MOST_WORKERS, availableParallelism() - 1));
    await this.logSet.open(path, config);
    this.configs.set(path, config);
    for (const worker of this.workers) this.openFor(worker, path);
  }

  close(path: string): void {
    this.configs.delete(path);
    this.logSet.close(path);
    for (const { thread, openings } of this.workers) {
      openings.delete(path);
      thread.api.close(path).catch(() => undefined);
    }
  }

  /** One result for each item, in order. A batch that a worker fails on is done again here, so that its error is thrown. */
  share<Item, Result>(items: readonly Item[], work: Work<Item, Result>): Promise<Result[]> {
    return this.distribute(items, work, true);
  }

  /** As `share`, but this thread stays free to answer other requests. */
  delegate<Item, Result>(items: readonly Item[], work: Work<Item, Result>): Promise<Result[]> {
    this.startWorkers(1);
    return this.distribute(items, work, false);
  }

  async stop(): Promise<void> {
    await Promise.all(this.workers.splice(0).map(({ thread }) => thread.stop()));
  }

  private async distribute<Item, Result>(
    items: readonly Item[],
    work: Work<Item, Result>,
    takesPart: boolean,
  ): Promise<Result[]> {
    const batches = chunksOf(items, BATCH);
    const results: Result[][] = [];
    const pending = new Map<number, Promise<void>>();
    let next = 0;
    const help = async (worker: PoolWorker): Promise<void> => {
      if (!(await Promise.all(worker.openings.values())).every(Boolean)) return;
      while (next < batches.length) {
        const batch = next++;
        const done = Promise.resolve(work(worker.thread.api, batches[batch] ?? [])).then(
          (each) => void (results[batch] = each),
        );
        pending.set(
          batch,
          done.catch(() => undefined),
        );
        await done;
      }
    };
    const lanes = this.workers.flatMap((worker) =>
      new Array<PoolWorker>(QUEUED_BATCHES).fill(worker),
    );
    const needsHelp = batches.length > 1 || !takesPart;
    const helping = Promise.allSettled(needsHelp ? lanes.map(help) : []);
    if (!takesPart) await helping;

    while (next < batches.length) {
      const batch = next++;
      results[batch] = await work(this.logSet, batches[batch] ?? []);
      await setImmediate();
    }
    for (const [batch, done] of pending) {
      await done;
      results[batch] ??= await work(this.logSet, batches[batch] ?? []);
    }
    return results.flat();
  }

  /** Does nothing if that many are running already. */
  private startWorkers(count: number): void {
    while (this.workers.length < count) {
      const worker = { thread: new Thread<LogSet>(this.script, 'pool'), openings: new Map() };
      for (const path of this.configs.keys()) this.openFor(worker, path);
      this.workers.push(worker);
    }
  }

  private openFor({ thread, openings }: PoolWorker, path: string): void {
    const opening = thread.api.open(path, this.configs.get(path), this.logSet.log(path).file.index);
    openings.set(
      path,
      opening.then(
        () => true,
        () => false,
      ),
    );
  }
}
