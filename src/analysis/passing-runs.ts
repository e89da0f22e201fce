import { groupBy } from '../transcript/group-by';
import type { RunRef } from '../transcript/refs';
import { MOST_SIBLING_LOGS } from './goldens';
import type { IndexedEntry, RunIndex } from './run-index';

/** The passing runs of one task in one log. */
interface Passes {
  log: string;
  entries: IndexedEntry[];
}

function descriptionKeyOf(entry: IndexedEntry | undefined): string {
  return `${entry?.isTaskNamedByUser ? '' : entry?.descriptionHash} ${entry?.task}`;
}

/** Finds the candidates for a golden run, in a time that does not grow with the number of logs. */
export class PassingRuns {
  private readonly byId: Map<string | undefined, Passes[]>;
  private readonly byDescription: Map<string, Passes[]>;

  constructor(private readonly indexes: ReadonlyMap<string, RunIndex>) {
    const all = [...indexes].flatMap(([log, index]) =>
      [...index.passedTasks()].map((task) => ({ log, entries: index.passing(task) })),
    );
    this.byId = groupBy(all, ({ entries }) => entries[0]?.task);
    this.byDescription = groupBy(all, ({ entries }) => descriptionKeyOf(entries[0]));
  }

  /** The passing runs with the same task id as this run, starting with those in its own log. */
  siblingsOf({ log: home, run }: RunRef): RunRef[] {
    const index = this.indexes.get(home);
    const entry = index?.entryAt(run);
    if (!index || !entry) return [];
    const sameId = this.byId.get(entry.task) ?? [];
    // If too many logs have this task id, the description must match too, so that another domain's
    // task cannot crowd out the right one.
    const alike =
      sameId.length > MOST_SIBLING_LOGS ? this.byDescription.get(descriptionKeyOf(entry)) : sameId;
    const others = (alike ?? []).slice(0, MOST_SIBLING_LOGS).filter(({ log }) => log !== home);
    return [{ log: home, entries: index.passing(entry.task) }, ...others].flatMap(
      ({ log, entries }) => entries.map(({ position }) => ({ log, run: position })),
    );
  }
}
