import { groupBy } from '../transcript/group-by';
import { MOST_CANDIDATES } from './goldens';
import { summaryOf, type LogSummary, type RunEntry } from './summaries/log-summary';

/** The readable runs of one log. */
export class RunIndex {
  readonly summary: LogSummary;
  private readonly tasks: (string | undefined)[] = [];
  private readonly passingByTask: Map<string | undefined, RunEntry[]>;

  constructor(readonly entries: RunEntry[]) {
    this.summary = summaryOf(entries);
    for (const { position, task } of entries) this.tasks[position] = task;
    const passing = entries.filter(
      ({ outcome, task }) => outcome === 'passed' && task !== undefined,
    );
    this.passingByTask = groupBy(passing, ({ task }) => task);
  }

  taskOf(position: number): string | undefined {
    return this.tasks[position];
  }

  /** The positions of a task's first passing runs. */
  passing(task: string | undefined): number[] {
    return (this.passingByTask.get(task) ?? [])
      .slice(0, MOST_CANDIDATES)
      .map(({ position }) => position);
  }
}
