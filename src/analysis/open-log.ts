import { LRUCache } from 'lru-cache';
import { objectAt } from '../formats/fields';
import type { RunDraft } from '../formats/format';
import { LogFile, type Index } from '../formats/log-file';
import { contentKey, Store, type Collection, type Stored } from '../store/store';
import { USER_FACTS, USER_LABELS } from '../store/user-labels';
import type { Run } from '../transcript/run';
import type { Config } from './config';
import { inSlices } from './slices';
import { entryOf, type RunEntry } from './summaries/log-summary';
import { changesFrom } from './user-labels';

/** Enough for a task's trials, and few enough that most runs die young, when that is cheap. */
const CACHED_RUNS = 40;
/** Past this, a run and its golden run stay, and little else. */
const CACHED_MESSAGES = 3000;

/** One log in the worker: its file, what has been learnt of it, and the results stored beside it. */
export class OpenLog {
  private readonly store: Store;
  private readonly runs = new LRUCache<number, Run>({
    max: CACHED_RUNS,
    maxSize: CACHED_MESSAGES,
    sizeCalculation: (run) => Math.min(run.messages.length + 1, CACHED_MESSAGES / 4),
    memoMethod: (position) => this.file.run(position, this.changesTo(position)),
  });
  private readonly keys = new Map<number, { content: string; identity: string }>();
  private readonly hasFacts: boolean;
  private isClosed = false;

  static async open(path: string, config: Config, index?: Index): Promise<OpenLog> {
    return new OpenLog(path, config, await LogFile.open(path, config.tools, index));
  }

  private constructor(
    readonly path: string,
    readonly config: Config,
    readonly file: LogFile,
  ) {
    this.store = new Store(path);
    this.hasFacts = this.store.has(USER_FACTS);
  }

  run(position: number): Run {
    this.checkUsable();
    return this.runs.memo(position);
  }

  /** Undefined for a run that cannot be read, whose damage is then noted. */
  entry(position: number): RunEntry | undefined {
    try {
      return entryOf(position, Object.assign(this.file.draft(position), this.changesTo(position)));
    } catch {
      // Damage that comes of a rewritten file is not the log's.
      this.checkUsable();
      return undefined;
    }
  }

  /**
   * Names a run by its content, so that stored results follow it if the log is reordered or
   * regraded. The user's labels also follow a session that grows, which a judge would read again.
   */
  keyOf(position: number, collection?: Collection<unknown>): string {
    let keys = this.keys.get(position);
    if (!keys) {
      this.checkUsable();
      const record = this.file.record(position);
      const { format } = this.file;
      const content = contentKey(format.keyFields?.map((key) => objectAt(record)[key]) ?? record);
      const identity = format.identityOf?.(record);
      keys = { content, identity: identity === undefined ? content : contentKey(identity) };
      this.keys.set(position, keys);
    }
    return collection === USER_LABELS || collection === USER_FACTS ? keys.identity : keys.content;
  }

  stored<Value>(collection: Collection<Value>, position: number): Stored<Value> {
    if (!this.store.has(collection)) return { values: [], problems: [] };
    return this.store.read(collection, this.keyOf(position, collection));
  }

  /** Every stored value of a shelf, with the first of the runs that it belongs to. */
  async everyStored<Value>(
    collection: Collection<Value>,
    entries: readonly RunEntry[],
  ): Promise<{ run: number; value: Value }[]> {
    const unclaimed = this.store.runKeys(collection);
    const found = await inSlices(unclaimed.size > 0 ? entries : [], ({ position }) => {
      const key = unclaimed.size > 0 ? this.keyOf(position) : '';
      const values = unclaimed.delete(key) ? this.store.read(collection, key).values : [];
      return values.map((value) => ({ run: position, value }));
    });
    return found.flat();
  }

  checkUsable(): void {
    if (this.isClosed) throw new Error('The log was closed.');
    this.file.checkUnchanged();
  }

  close(): void {
    this.isClosed = true;
    this.file.close();
  }

  private changesTo(position: number): Partial<RunDraft> | undefined {
    return this.hasFacts ? changesFrom(this.stored(USER_FACTS, position).values) : undefined;
  }
}
