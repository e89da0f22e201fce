import { editsOf, effectiveEdits } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import { memoize } from '../transcript/memoize';
import type { Action, Run, ToolCall } from '../transcript/run';
import { actionKey, diffEdits, type EditDifference } from './edit-diff';

/** An edit that a failed run got wrong, should not have made, or left out. */
export type EditMistake = EditDifference<ToolCall>;

/** The edits that the task expects, or else those that the golden run made. */
export function wantedEdits(run: Run, golden: Run | undefined): Action[] | undefined {
  return (
    run.expected?.actions.filter(({ kind }) => kind === 'edit') ??
    (golden && effectiveEdits(golden))
  );
}

/** How a failed run's edits differ from the wanted ones. */
export function editMistakesOf(run: Run, golden: Run | undefined): EditMistake[] {
  const wanted = wantedEdits(run, golden);
  if (run.outcome !== 'failed' || !wanted) return [];
  const differences = diffEdits(effectiveEdits(run), wanted);
  if (run.expected?.isExact ?? true) return differences;
  // If the grader does not require an exact final state, an extra edit or different arguments need
  // not fail the run, so only missing edits count.
  return differences.filter(({ kind }) => kind === 'missing');
}

const rejectionsOf = memoize((run: Run) =>
  groupBy(
    editsOf(run).filter((call) => call.result?.rejected),
    actionKey,
  ),
);

/** The call that tried exactly this edit, and was rejected. */
export function rejectedAttempt(run: Run, wanted: Action): ToolCall | undefined {
  const rejections = rejectionsOf(run);
  return rejections.size > 0 ? rejections.get(actionKey(wanted))?.[0] : undefined;
}
