import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { RunDraft } from '../formats/format';
import { LogFile, type Index } from '../formats/log-file';
import {
  countRunChanges,
  readKnownRuns,
  type Fingerprint,
  type RunChanges,
} from '../store/known-runs';
import type { RunStates } from '../store/run-state';
import { nothingStored, Store, type Collection, type RunKeys, type Stored } from '../store/store';
import { USER_FACTS } from '../store/user-labels';
import { groupBy } from '../transcript/group-by';
import type { Run } from '../transcript/run';
import type { Config } from './config';
import { fingerprintOf, Fingerprints } from './fingerprints';
import { MOST_CANDIDATES, MOST_SIBLING_LOGS } from './goldens';
import type { StoredResults } from './loaded-run';
import { findOrphanedFolders } from './orphaned-folders';
import { RunIdentities } from './run-identities';
import type { IndexedEntry } from './run-index';
import { inSlices } from './slices';
import { entryOf } from './summaries/log-summary';
import type { OrphanedFolder, StoreProblems } from './summaries/store-problems';
import { findUnmatched } from './unmatched-results';
import { changesFrom } from './user-labels';

/** Enough for a run and its golden runs, and so few that the garbage collector frees runs cheaply. */
const CACHED_RUNS = MOST_CANDIDATES + 4;
/** This keeps a very long run and its golden run in the cache, and little else. */
const CACHED_MESSAGES = 3000;

/**
 * Only the most recently used logs keep a cache of runs, since a folder may hold thousands of logs.
 */
const runCaches = new LRUCache<OpenLog, LRUCache<number, Run>>({ max: 2 * MOST_SIBLING_LOGS });

/** What indexing finds about one run, before the user's labels are applied. */
export interface LoggedEntry {
  entry: IndexedEntry;
  /** This is computed only if the log has stored results. */
  fingerprint: Fingerprint | undefined;
}

/** One log in the worker: its file, what has been learnt of it, and the results stored beside it. */
export class OpenLog {
  readonly fingerprints: Fingerprints;
  private readonly store: Store;
  private readonly hasResults: boolean;
  private readonly hasFacts: boolean;
  private knownOrphans: OrphanedFolder[] | undefined;
  private knownIdentities: RunIdentities | undefined;
  private fingerprinting: Promise<unknown> | undefined;
  private isClosed = false;

  static async open(path: string, config: Config, index?: Index): Promise<OpenLog> {
    return new OpenLog(path, config, await LogFile.open(path, config, index));
  }

  private constructor(
    readonly path: string,
    readonly config: Config,
    readonly file: LogFile,
  ) {
    this.fingerprints = new Fingerprints(file);
    this.store = new Store(path);
    this.hasResults = !this.store.isEmpty();
    this.hasFacts = this.store.has(USER_FACTS);
  }

  run(position: number): Run {
    this.checkUsable();
    return this.runCache().memo(position);
  }

  /** Undefined for a run that cannot be read, whose damage is then noted. */
  loggedEntry(position: number): LoggedEntry | undefined {
    try {
      const draft = this.file.draft(position);
      const fingerprint = this.hasResults ? fingerprintOf(draft) : undefined;
      const entry = entryOf(position, draft);
      const descriptionHash = crc32(draft.brief ?? entry.opening);
      const messageCount = draft.messages.length;
      return { entry: Object.assign(entry, { descriptionHash, messageCount }), fingerprint };
    } catch {
      // If the file was rewritten, that is the error to report.
      this.checkUsable();
      return undefined;
    }
  }

  /** The entries with the tasks and outcomes that the user has supplied. */
  async entriesFrom(logged: readonly LoggedEntry[]): Promise<IndexedEntry[]> {
    for (const { entry, fingerprint } of logged) {
      if (fingerprint) this.fingerprints.remember(entry.position, fingerprint);
    }
    const facts = await this.everyStored(USER_FACTS);
    const factsByRun = groupBy(facts, ({ run }) => run);
    return logged.map(({ entry }) => {
      const own = factsByRun.get(entry.position)?.map(({ value }) => value);
      if (!own) return entry;
      const { task, isTaskNamedByUser, outcome, isOutcomeSetByUser } = {
        ...entry,
        ...changesFrom(own),
      };
      return { ...entry, task, isTaskNamedByUser, outcome, isOutcomeSetByUser };
    });
  }

  /** Fingerprints every run, once. It yields often, so that other requests are not blocked. */
  async fingerprintAll(): Promise<void> {
    await (this.fingerprinting ??= inSlices(this.fingerprints.positions(), (position) => {
      if (!this.isClosed) this.fingerprints.runAt(position);
    }));
    this.checkUsable();
  }

  keysOf(position: number): RunKeys {
    return this.identities().keysOf(position);
  }

  statesOf(position: number): RunStates {
    return this.identities().statesOf(position);
  }

  /** What the store has yet to record of the log's runs. */
  async runChanges(): Promise<RunChanges> {
    await this.fingerprintAll();
    // Another process may have recorded runs since this one last read the store.
    if (this.identities().recorded.sequence !== countRunChanges(this.store))
      this.knownIdentities = undefined;
    await inSlices(this.identities().unrecorded(), (position) => this.keysOf(position));
    return this.identities().changes();
  }

  /** What is stored of a run now. Most logs have no store, and then no collection is looked for. */
  resultsOf(position: number): StoredResults {
    const hasStore = this.store.exists();
    return {
      read: (collection) => (hasStore ? this.stored(collection, position) : nothingStored()),
      states: () => this.statesOf(position),
    };
  }

  stored<Value>(collection: Collection<Value>, position: number): Stored<Value> {
    if (!this.store.has(collection)) return nothingStored();
    const { name, keyedBy = 'scans' } = collection;
    const identities = this.identities();
    const key = identities.keysUnlessCopy(position)[keyedBy];
    if (keyedBy === 'scans') return this.store.read(collection, key);
    // Looking for a run's copies means reading the whole log, so it is done only if it could matter.
    const hasAny = identities.recorded.runs.length > 0 || this.store.files(name, key).length > 0;
    return hasAny
      ? this.store.read(collection, identities.keysOf(position)[keyedBy])
      : nothingStored();
  }

  /** Every stored value of a collection, with the first of the runs that it belongs to. */
  async everyStored<Value>(
    collection: Collection<Value>,
  ): Promise<{ run: number; value: Value }[]> {
    const unclaimed = new Set(this.store.runKeys(collection.name));
    if (unclaimed.size === 0) return [];
    await this.fingerprintAll();
    const found = await inSlices(this.identities().positions(), (run) => {
      const key = unclaimed.size > 0 ? this.keysOf(run)[collection.keyedBy ?? 'scans'] : '';
      const values = unclaimed.delete(key) ? this.store.read(collection, key).values : [];
      return values.map((value) => ({ run, value }));
    });
    return found.flat().sort((a, b) => a.run - b.run);
  }

  orphanedFolders(): OrphanedFolder[] {
    return (this.knownOrphans ??= findOrphanedFolders(this.path, this.fingerprints));
  }

  async storeProblems(): Promise<StoreProblems> {
    const orphanedFolders = this.orphanedFolders();
    if (!this.hasResults) return { unmatched: undefined, orphanedFolders, unreadable: [] };
    await this.fingerprintAll();
    const identities = this.identities();
    const unmatched = await findUnmatched(this.store, identities);
    return { unmatched, orphanedFolders, unreadable: identities.recorded.problems };
  }

  checkUsable(): void {
    if (this.isClosed) throw new Error('The log was closed.');
    this.file.checkUnchanged();
  }

  close(): void {
    this.isClosed = true;
    runCaches.delete(this);
    this.file.close();
  }

  private runCache(): LRUCache<number, Run> {
    const known = runCaches.get(this);
    if (known) return known;
    const cache = new LRUCache<number, Run>({
      max: Math.max(1, Math.min(CACHED_RUNS, this.file.runCount)),
      maxSize: CACHED_MESSAGES,
      sizeCalculation: (run) => Math.min(run.messages.length + 1, CACHED_MESSAGES / 4),
      memoMethod: (position) => this.file.run(position, this.changesTo(position)),
    });
    runCaches.set(this, cache);
    return cache;
  }

  private identities(): RunIdentities {
    this.checkUsable();
    // The runs are recorded when the first result is stored, which may be after the log was opened.
    if (this.knownIdentities?.recorded.sequence === 0 && countRunChanges(this.store) > 0)
      this.knownIdentities = undefined;
    return (this.knownIdentities ??= new RunIdentities(
      this.fingerprints,
      readKnownRuns(this.store),
    ));
  }

  private changesTo(position: number): Partial<RunDraft> | undefined {
    return this.hasFacts ? changesFrom(this.stored(USER_FACTS, position).values) : undefined;
  }
}
