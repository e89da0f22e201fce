import { createContext } from 'preact';
import type { Destination, Topic } from './protocol';
import type { Filter } from './run-list/filter';

export interface Navigation {
  /** Shows a destination, or the overview if it is null. */
  go: (destination: Destination | null) => void;
  /** Lists only the runs that pass the filters, and shows the first of them. */
  browse: (...filters: Filter[]) => void;
  /** A log's short name, or undefined while only one log is open. */
  nameOfLog: (path: string) => string | undefined;
  /** What the search box is looking for in the runs' text. */
  sought: RegExp | undefined;
  /** Counts the changes to each topic. */
  revisions: Record<Topic, number>;
}

export const FIRST_REVISIONS = { log: 0, labels: 0, summaries: 0, rollouts: 0 };

export const NavigationContext = createContext<Navigation>({
  go: () => undefined,
  browse: () => undefined,
  nameOfLog: () => undefined,
  sought: undefined,
  revisions: FIRST_REVISIONS,
});

/** A run's title, followed by its log's name if several logs are open. */
export function inLog(title: string, logName: string | undefined): string {
  return logName === undefined ? title : `${title} in ${logName}`;
}
