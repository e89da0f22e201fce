import type { JSX } from 'preact';
import { describeAction, differingArguments } from '../../api/display';
import type { Action, Run } from '../../transcript/run';
import { Term } from '../terms';
import { preview } from '../text/json-tree';

interface EditComparisonProps {
  actual: Action | undefined;
  wanted: Action | undefined;
  /** The runs in whose tool results the records' names are looked up. */
  runs: readonly Run[];
  titles: [actual: string, wanted: string];
}

interface EditCellProps {
  edit: Action | undefined;
  runs: readonly Run[];
  showsArguments: boolean;
}

function EditCell({ edit, runs, showsArguments }: EditCellProps): JSX.Element {
  if (!edit) return <td>none</td>;
  return (
    <td>
      {describeAction(edit, runs)}
      {showsArguments && <div class="caption">{preview(JSON.stringify(edit.arguments ?? {}))}</div>}
    </td>
  );
}

/** Two edits side by side. If they use the same tool, the arguments that differ are listed. */
export function EditComparison({ actual, wanted, runs, titles }: EditComparisonProps): JSX.Element {
  const differences =
    actual && actual.name === wanted?.name ? differingArguments(actual, wanted, runs) : [];
  return (
    <table class="figures edit-comparison">
      <thead>
        <tr>
          <td />
          <th>{titles[0]}</th>
          <th>{titles[1]}</th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <th>
            <Term name="edit">Change</Term>
          </th>
          <EditCell edit={actual} runs={runs} showsArguments={differences.length === 0} />
          <EditCell edit={wanted} runs={runs} showsArguments={differences.length === 0} />
        </tr>
        {differences.map((difference) => (
          <tr class="differs">
            <th>{difference.field}</th>
            <td>{difference.actual || '—'}</td>
            <td>{difference.wanted || '—'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
