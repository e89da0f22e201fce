import {
  keysOf,
  type KnownRun,
  type KnownRuns,
  type Origin,
  type RunChanges,
} from '../store/known-runs';
import type { RunStates } from '../store/run-state';
import type { RunKeys } from '../store/store';
import { groupBy } from '../transcript/group-by';
import { canonicalJson } from '../transcript/json';
import type { Fingerprints } from './fingerprints';
import { matchRuns, type PresentRun } from './match-runs';

type RecordedRun = KnownRuns['runs'][number];

interface Matching {
  known: Map<number, RecordedRun>;
  /** The runs that the store has not recorded, by their conversation's hash. */
  unrecorded: Map<string, PresentRun[]>;
}

/**
 * Gives each run of a log the keys under which its results are stored. The keys come from the
 * hashes of the run's record when it is first seen, and stay the same however the log changes.
 */
export class RunIdentities {
  /** The known runs that have no identical copy, by their last position. */
  private readonly lastSeenAt = new Map<number | null, RecordedRun>();
  private readonly takenKeys: Set<string>;
  private readonly newOrigins = new Map<number, Origin>();
  private matching: Matching | undefined;

  constructor(
    private readonly fingerprints: Fingerprints,
    readonly recorded: KnownRuns,
  ) {
    for (const [run, ...copies] of groupBy(
      recorded.runs,
      ({ record }) => record.content,
    ).values()) {
      if (copies.length === 0) this.lastSeenAt.set(run.position, run);
    }
    this.takenKeys = new Set(recorded.runs.map(({ origin }) => keysOf(origin).labels));
  }

  keysOf(position: number): RunKeys {
    return keysOf(this.knownAt(position)?.origin ?? this.newOrigin(position));
  }

  /**
   * The keys that the run has unless it is a later copy of another run. This avoids reading the
   * whole log to look for copies.
   */
  keysUnlessCopy(position: number): RunKeys {
    const known = this.knownAt(position);
    return keysOf(known?.origin ?? { ...this.fingerprints.recordOf(position), copy: 0 });
  }

  statesOf(position: number): RunStates {
    const now = this.fingerprints.of(position).state;
    return { now, first: this.knownAt(position)?.first ?? now };
  }

  /** The positions of the readable runs. Known runs come first, since their keys cost nothing to work out. */
  positions(): number[] {
    return [...this.matched().known.keys(), ...this.unrecorded()];
  }

  /** The positions of the runs that the store has not recorded. */
  unrecorded(): number[] {
    return [...this.matched().unrecorded.values()].flat().map(({ position }) => position);
  }

  /** What the store must record, before anything else is written, to find these runs again. */
  changes(): RunChanges {
    const { known } = this.matched();
    const present = new Set(known.values());
    const departed = this.recorded.runs
      .filter((run) => run.position !== null && !present.has(run))
      .map(({ name, state, record, origin }) => ({ name, state, position: null, record, origin }));
    const changed = this.fingerprints.runs().flatMap((run): KnownRun[] => {
      const { name, state, position } = run;
      const then = known.get(position);
      if (then && this.isUnchanged(then, run)) return [];
      const origin = then?.origin ?? this.newOrigin(position);
      return [{ name, state, position, record: run.record(), origin }];
    });
    return { sequence: this.recorded.sequence, runs: [...departed, ...changed] };
  }

  private isUnchanged(then: KnownRun, now: PresentRun): boolean {
    // Hashing every record again would be slow, so the old hash is assumed. It matters only for
    // telling copies apart, and those are always hashed.
    const { content } = this.fingerprints.recordIfHashed(now.position) ?? then.record;
    return (
      then.position === now.position &&
      then.record.content === content &&
      canonicalJson([then.name, then.state]) === canonicalJson([now.name, now.state])
    );
  }

  private knownAt(position: number): RecordedRun | undefined {
    if (this.recorded.runs.length === 0) return undefined;
    // An unchanged run at its old position is found without reading the rest of the log.
    const last = this.matching ? undefined : this.lastSeenAt.get(position);
    if (!last) return this.matched().known.get(position);
    const isAsItWas = last.record.content === this.fingerprints.recordOf(position).content;
    return isAsItWas ? last : this.matched().known.get(position);
  }

  private matched(): Matching {
    if (this.matching) return this.matching;
    const present = this.fingerprints.runs();
    const known = matchRuns(this.recorded.runs, present);
    const unrecorded = groupBy(
      present.filter(({ position }) => !known.has(position)),
      ({ state }) => state.conversation,
    );
    return (this.matching = { known, unrecorded });
  }

  private newOrigin(position: number): Origin {
    if (!this.newOrigins.has(position)) {
      const { conversation } = this.fingerprints.of(position).state;
      this.numberCopies(this.matched().unrecorded.get(conversation) ?? []);
    }
    const origin = this.newOrigins.get(position);
    if (!origin) throw new Error(`Run ${position} cannot be read.`);
    return origin;
  }

  /** Gives identical runs the lowest numbers that are free, in the order of the log. */
  private numberCopies(runs: readonly PresentRun[]): void {
    for (const copies of groupBy(runs, (run) => run.record().content).values()) {
      let copy = 0;
      for (const run of copies) {
        while (this.takenKeys.has(keysOf({ ...run.record(), copy }).labels)) copy++;
        this.newOrigins.set(run.position, { ...run.record(), copy: copy++ });
      }
    }
  }
}
