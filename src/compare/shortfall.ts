import { editsOf, effectiveEdits } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import { memoize } from '../transcript/memoize';
import { targetOf } from '../transcript/records';
import type { Action, Run, ToolCall } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { actionKey, diffEdits, type EditDifference, type FieldDifference } from './edit-diff';

const MOST_FIELDS_NAMED = 3;

export type Shortfall = EditDifference<ToolCall>;

/** How a failed run's edits differ from those that the task expects, or else from the golden run's. */
export function shortfallsOf(run: Run, golden: Run | undefined): Shortfall[] {
  const wanted =
    run.expected?.actions.filter(({ kind }) => kind === 'edit') ??
    (golden && effectiveEdits(golden));
  if (run.outcome !== 'failed' || !wanted) return [];
  const differences = diffEdits(effectiveEdits(run), wanted);
  if (run.expected?.isExact ?? true) return differences;
  // Where only the result is graded, other edits may do no harm, and other arguments may serve.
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

export function describeAction(action: Action): string {
  const target = targetOf(action);
  return excerpt(target === undefined ? action.name : `${action.name} on ${target}`);
}

function describeValue(value: FieldDifference['actual']): string {
  return value === undefined ? 'absent' : excerpt(String(value), 40);
}

export function describeFields(fields: readonly FieldDifference[]): string {
  const named = fields
    .slice(0, MOST_FIELDS_NAMED)
    .map(
      ({ field, actual, wanted }) =>
        `${excerpt(field, 40)} is ${describeValue(actual)}, not ${describeValue(wanted)}`,
    );
  const more = fields.length - named.length;
  return named.join('; ') + (more > 0 ? `; and ${more} more` : '');
}
