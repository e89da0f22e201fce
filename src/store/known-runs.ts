import * as z from 'zod/v4';
import { runState, type RunState } from './run-state';
import { contentKey, type RunKeys, type Store } from './store';

/**
 * Facts about a run that are cheap to compute, and are enough to recognise most runs after their
 * log has changed.
 */
const fingerprint = z.object({
  name: z.object({
    id: z.string().optional(),
    task: z.string().optional(),
    trial: z.number().optional(),
  }),
  state: runState,
});

/** Hashes of a run's record in the log. Format 1 named its folders by these alone. */
const recordHashes = z.object({
  /** A hash of the format's `keyFields`, or else of the whole record. */
  content: z.string(),
  /** A hash of what the format's `identityOf` returns, if the format has one. */
  session: z.string().optional(),
});

/** A run as it was last seen. */
export const seenRun = fingerprint.extend({
  /** Null once the run has left the log. */
  position: z.number().nullable(),
  record: recordHashes,
});

/**
 * The hashes from which a run's keys are made. They never change. `copy` tells identical runs
 * apart.
 */
const origin = recordHashes.extend({ copy: z.number() });

const knownRun = seenRun.extend({ origin });

export type Fingerprint = z.infer<typeof fingerprint>;
export type RecordHashes = z.infer<typeof recordHashes>;
export type SeenRun = z.infer<typeof seenRun>;
export type Origin = z.infer<typeof origin>;
export type KnownRun = z.infer<typeof knownRun>;

/**
 * Which run each key was given to. Runs with nothing stored are listed too, so that none is ever
 * mistaken for another that has left the log. Each file lists what changed since the one before.
 */
const KNOWN_RUNS = { name: 'known-runs', schema: z.array(knownRun) };
const FOLDER = 'changes';

/** The runs that are new, or have moved, changed or left, since the store last recorded them. */
export interface RunChanges {
  /** How many files of changes were stored before this one. */
  sequence: number;
  runs: KnownRun[];
}

export interface KnownRuns {
  sequence: number;
  runs: (KnownRun & { first: RunState })[];
  problems: string[];
}

export function keysOf({ content, session = content, copy }: Origin): RunKeys {
  const ofCopy = (key: string): string => (copy === 0 ? key : contentKey([key, copy]));
  return { scans: content, rollouts: ofCopy(content), labels: ofCopy(session) };
}

export function countRunChanges(store: Store): number {
  return store.files(KNOWN_RUNS.name, FOLDER).length;
}

export function readKnownRuns(store: Store): KnownRuns {
  const { values, problems } = store.read(KNOWN_RUNS, FOLDER);
  const byKey = new Map<string, KnownRuns['runs'][number]>();
  for (const run of values.flat()) {
    const key = keysOf(run.origin).labels;
    byKey.set(key, { ...run, first: byKey.get(key)?.first ?? run.state });
  }
  return { sequence: values.length + problems.length, runs: [...byKey.values()], problems };
}

export async function writeRunChanges(store: Store, { sequence, runs }: RunChanges): Promise<void> {
  if (runs.length === 0) return;
  // The name includes a hash of the content, so that processes that saw different changes never
  // overwrite each other's file.
  const name = `${String(sequence).padStart(8, '0')}-${contentKey(JSON.stringify(runs))}`;
  await store.write(KNOWN_RUNS, FOLDER, name, runs);
}
