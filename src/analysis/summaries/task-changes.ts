import { groupBy } from '../../transcript/group-by';
import type { RunRef } from '../../transcript/refs';
import { counted } from '../../transcript/text';
import type { RunSummary } from './run-summary';

export type SummarisedRun = RunRef & RunSummary;

/** The ways in which a task can fare differently in a later log than in the first. */
export const CHANGE_MEANINGS = {
  broken: 'always passed in the first log, and fails in this one',
  fixed: 'failed in the first log, and always passes in this one',
  worse: 'fails in both logs, and more often in this one',
  better: 'fails in both logs, and less often in this one',
};

export type Change = keyof typeof CHANGE_MEANINGS;
export const CHANGES = Object.keys(CHANGE_MEANINGS) as Change[];

/** A task's graded runs in one log, by position. */
export interface Trials {
  log: string;
  passed: number[];
  failed: number[];
  /** The causes of its failures, each named once. */
  causes: string[];
}

export interface TaskChange {
  task: string;
  change: Change;
  before: Trials;
  after: Trials;
}

export type TaskRuns = readonly [SummarisedRun, ...SummarisedRun[]];

export function gradedByTask(runs: readonly SummarisedRun[]): Map<string, TaskRuns> {
  const graded = runs.filter(
    ({ outcome, taskKey }) => ['passed', 'failed'].includes(outcome) && taskKey !== undefined,
  );
  return groupBy(graded, ({ taskKey = '' }) => taskKey);
}

function trialsOf(runs: TaskRuns): Trials {
  const failed = runs.filter(({ outcome }) => outcome === 'failed');
  return {
    log: runs[0].log,
    passed: runs.filter(({ outcome }) => outcome === 'passed').map(({ run }) => run),
    failed: failed.map(({ run }) => run),
    causes: [...new Set(failed.flatMap(({ diagnosis }) => diagnosis?.cause ?? []))],
  };
}

function changeBetween(before: Trials, after: Trials): Change | undefined {
  const passShare = ({ passed, failed }: Trials): number =>
    passed.length / (passed.length + failed.length);
  const [was, is] = [passShare(before), passShare(after)];
  if (is > was) return is === 1 ? 'fixed' : 'better';
  if (is < was) return was === 1 ? 'broken' : 'worse';
  return undefined;
}

/** The tasks that both logs have graded and that pass more or less often in the later, broken ones first. */
export function taskChanges(
  first: readonly SummarisedRun[],
  later: readonly SummarisedRun[],
): TaskChange[] {
  const laterTasks = gradedByTask(later);
  const changes = [...gradedByTask(first)].flatMap(([key, runs]) => {
    const laterRuns = laterTasks.get(key);
    if (!laterRuns) return [];
    const [before, after] = [trialsOf(runs), trialsOf(laterRuns)];
    const change = changeBetween(before, after);
    return change ? { task: runs[0].task ?? '', change, before, after } : [];
  });
  const byNumber = new Intl.Collator('en', { numeric: true });
  return changes.sort(
    (a, b) =>
      CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change) || byNumber.compare(a.task, b.task),
  );
}

/** The trials of the log in which the task did worse. */
export function worseSide({ change, before, after }: TaskChange): Trials {
  return change === 'broken' || change === 'worse' ? after : before;
}

/** As in `passed 1 of 4, then 4 of 4`. */
export function describeTrials({ before, after }: TaskChange): string {
  const share = ({ passed, failed }: Trials): string =>
    `${passed.length} of ${passed.length + failed.length}`;
  return `passed ${share(before)}, then ${share(after)}`;
}

/** As in `15 tasks broken`. */
export function describeChangeCount(change: Change, count: number): string {
  return `${counted(count, 'task')} ${change}`;
}
