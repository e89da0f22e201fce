import type { UserLabel } from '../store/user-labels';
import type { RunRef } from '../transcript/refs';
import type { RunEntry } from './summaries/log-summary';

interface MarkedRun<Ref> {
  ref: Ref;
  entry: RunEntry;
}

/** Whether to suggest a run as a failed trial of the golden run's task. A crash is not the agent's failure. */
export function isLikelyFailedTrial(entry: RunEntry, golden: RunEntry): boolean {
  if (entry.outcome === 'passed' || entry.outcome === 'crashed') return false;
  return golden.task === undefined ? entry.opening === golden.opening : entry.task === golden.task;
}

/**
 * The labels that make one run the golden run of some failed ones. Labels that would change nothing
 * are left out.
 */
export function goldenMarks<Ref extends RunRef>(
  golden: MarkedRun<Ref>,
  failed: readonly MarkedRun<Ref>[],
  task: string,
): [Ref, UserLabel][] {
  const runs = [golden, ...failed];
  // A task id from the log groups runs only within that log, so runs from several logs need a task
  // label.
  const isOneTask = runs.every(
    ({ ref, entry }) => ref.log === golden.ref.log && entry.task === task,
  );
  return runs.flatMap(({ ref, entry }) => {
    const outcome = ref === golden.ref ? 'passed' : 'failed';
    const marks: [Ref, UserLabel][] = [];
    if (!isOneTask) marks.push([ref, { kind: 'task', value: task }]);
    if (entry.outcome !== outcome) marks.push([ref, { kind: 'outcome', value: outcome }]);
    return marks;
  });
}
