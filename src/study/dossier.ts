import type { Belief } from '../disclosure/beliefs/belief';
import { beliefsOf } from '../disclosure/beliefs/find-beliefs';
import type { Labels } from '../disclosure/disclosure';
import { mergeBeliefs } from '../disclosure/judge-beliefs';
import { probeOffline } from '../disclosure/offline/probe';
import type { Run } from '../transcript/run';
import {
  JUDGE_SHELVES,
  USER_FACTS,
  USER_LABELS,
  type JudgeShelf,
  type Stamp,
  type UserLabel,
} from './store/shelves';
import type { Shelf, Stored } from './store/store';
import { overruled } from './store/user-labels';

/** Whose labels to use: the offline probe's, or stored ones of a judge (the latest, if none is named). */
export type Probe = { kind: 'offline' } | { kind: 'judge'; model?: string };

export type ShelfReader = <Value>(shelf: Shelf<Value>) => Stored<Value>;

/** A run together with what judges and the user have said of it. */
export class Dossier {
  /** Stored files that were met and could not be read. */
  readonly problems = new Set<string>();
  private labelled: UserLabel[] | undefined;

  constructor(
    readonly run: Run,
    private readonly probe: Probe,
    private readonly reader: ShelfReader,
  ) {}

  userLabels(): UserLabel[] {
    return (this.labelled ??= [USER_LABELS, USER_FACTS].flatMap((shelf) => this.read(shelf)));
  }

  answer<Value extends Stamp>(shelf: JudgeShelf<Value>): Value | undefined {
    const { probe } = this;
    if (probe.kind === 'offline') return undefined;
    const isUsable = ({ judge, promptVersion }: Stamp): boolean =>
      probe.model === undefined || (judge === probe.model && promptVersion === shelf.promptVersion);
    return this.read(shelf)
      .filter(isUsable)
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
      .at(-1);
  }

  /** Where no judge has labelled the run, the offline probe stands in, and the labels say so. */
  probed(before?: number): Labels {
    return this.answer(JUDGE_SHELVES.labels) ?? probeOffline(this.run, before);
  }

  /** @param before Where only those before a message are wanted. */
  labels(before?: number): Labels {
    return overruled(this.run, this.probed(before), this.userLabels());
  }

  beliefs(): Belief[] {
    return mergeBeliefs(beliefsOf(this.run), this.answer(JUDGE_SHELVES.beliefs)?.beliefs ?? []);
  }

  private read<Value>(shelf: Shelf<Value>): Value[] {
    const { values, problems } = this.reader(shelf);
    for (const problem of problems) this.problems.add(problem);
    return values;
  }
}
