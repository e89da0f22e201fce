import { groupBy } from '../../transcript/group-by';
import { logNamer, type LogNamer } from '../log-names';
import type { RunRef } from '../refs';

/** How a report refers to logs and runs. A run's number needs its log only where there are several. */
export class Naming {
  readonly log: LogNamer;

  constructor(private readonly logs: readonly string[]) {
    this.log = logNamer(logs);
  }

  /** As in `3, 8 of a.json; 5 of b.json`. */
  runs(refs: readonly RunRef[]): string {
    const ofLogs = [...groupBy(refs, ({ log }) => log)].map(([log, members]) => {
      const numbers = members.map(({ run }) => run).join(', ');
      return this.logs.length > 1 ? `${numbers} of ${this.log(log)}` : numbers;
    });
    return ofLogs.join('; ');
  }
}
