import type { Damage } from '../../formats/damage';
import type { RunDraft } from '../../formats/format';
import {
  notUnderstoodIn,
  sumNotUnderstood,
  type NotUnderstood,
} from '../../formats/not-understood';
import { endOfInlineReasoning } from '../../transcript/conversation';
import { groupBy } from '../../transcript/group-by';
import type { Outcome, Run } from '../../transcript/run';
import { counted, excerpt } from '../../transcript/text';
import { passRates } from './pass-rates';
import type { StoreProblems } from './store-problems';

/** What a list needs to know of a run. */
export interface RunEntry extends Pick<
  Run,
  | 'position'
  | 'id'
  | 'task'
  | 'isTaskNamedByUser'
  | 'trial'
  | 'outcome'
  | 'isOutcomeSetByUser'
  | 'earlyEnding'
> {
  toolCalls: number;
  /** The start of the user's first message. */
  opening: string;
  notUnderstood: NotUnderstood[];
}

export interface LogSummary extends Record<Outcome, number> {
  runs: number;
  tasks: number;
  toolCalls: number;
  /** How many of the outcomes are the user's marks, and not the log's grades. */
  marked: number;
  /** This counts only passed and failed runs. */
  passHatK: Record<string, number>;
  notUnderstood: NotUnderstood[];
}

/**
 * This reads the reader's draft, because building the whole run would double the time to list a
 * log.
 */
export function entryOf(position: number, draft: RunDraft): RunEntry {
  const { id, task, trial, outcome = 'ungraded', earlyEnding, messages } = draft;
  const first =
    messages.find(
      ({ role, text, undelivered, isOutsideConversation }) =>
        role === 'user' && !undelivered && !isOutsideConversation && text !== '',
    )?.text ?? '';
  const start = endOfInlineReasoning(first);
  return {
    position,
    id,
    task,
    isTaskNamedByUser: draft.isTaskNamedByUser,
    trial,
    outcome,
    isOutcomeSetByUser: draft.isOutcomeSetByUser,
    earlyEnding,
    opening: excerpt(first.slice(start, start + 200), 120),
    toolCalls: messages.reduce((sum, { calls }) => sum + (calls?.length ?? 0), 0),
    notUnderstood: notUnderstoodIn(draft, position),
  };
}

export function summaryOf(entries: readonly RunEntry[]): LogSummary {
  const totals = { passed: 0, failed: 0, crashed: 0, ungraded: 0, toolCalls: 0 };
  for (const { outcome, toolCalls } of entries) {
    totals[outcome]++;
    totals.toolCalls += toolCalls;
  }
  // A run that names no task is a task of its own.
  const tasks = [...groupBy(entries, ({ task, position }) => task ?? position).values()];
  const marked = entries.filter(({ isOutcomeSetByUser }) => isOutcomeSetByUser).length;
  return {
    runs: entries.length,
    tasks: tasks.length,
    ...totals,
    marked,
    passHatK: passRates(tasks),
    notUnderstood: sumNotUnderstood(entries.flatMap(({ notUnderstood }) => notUnderstood)),
  };
}

const MOST_KINDS_NAMED = 10;

/** A line for each kind of thing that was not understood. */
export function notUnderstoodLines(kinds: readonly NotUnderstood[]): string[] {
  const lines = kinds.slice(0, MOST_KINDS_NAMED).map(({ what, count, firstRun }) => {
    const place = firstRun === undefined ? '' : `, first in run ${firstRun}`;
    return `${what}: ${counted(count, 'time')}${place}`;
  });
  const more = kinds.length - lines.length;
  return more > 0 ? [...lines, `and ${counted(more, 'other kind')}`] : lines;
}

export const NOT_UNDERSTOOD_ADVICE =
  'Checks may skip the parts of the log that are listed below. If a role or type is misspelt, correct it in the log.';

export interface LogInfo extends LogSummary {
  format: string;
  damage: Damage[];
  storeProblems: StoreProblems;
}
