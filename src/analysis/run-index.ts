import { groupBy } from '../transcript/group-by';
import { MOST_CANDIDATES } from './goldens';
import { summaryOf, type LogSummary, type RunEntry } from './summaries/log-summary';

export interface IndexedEntry extends RunEntry {
  /**
   * A hash of the brief, or else of the first user message. It tells apart tasks in different logs
   * that share an id.
   */
  descriptionHash: number;
  messageCount: number;
}

/** The readable runs of one log. */
export class RunIndex {
  readonly summary: LogSummary;
  private readonly byPosition: (IndexedEntry | undefined)[] = [];
  private readonly passingByTask: Map<string | undefined, IndexedEntry[]>;

  constructor(readonly entries: IndexedEntry[]) {
    this.summary = summaryOf(entries);
    for (const entry of entries) this.byPosition[entry.position] = entry;
    const passing = entries.filter(
      ({ outcome, task }) => outcome === 'passed' && task !== undefined,
    );
    this.passingByTask = groupBy(passing, ({ task }) => task);
  }

  entryAt(position: number): IndexedEntry | undefined {
    return this.byPosition[position];
  }

  /** The tasks that have a passing run. */
  passedTasks(): Iterable<string | undefined> {
    return this.passingByTask.keys();
  }

  /** A task's first passing runs. */
  passing(task: string | undefined): IndexedEntry[] {
    return (this.passingByTask.get(task) ?? []).slice(0, MOST_CANDIDATES);
  }
}
