import type { JSX } from 'preact';
import { diffFields } from '../../api/display';
import type { Action } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { Term } from '../terms';
import { preview } from '../text/json-tree';

interface EditComparisonProps {
  actual: Action | undefined;
  wanted: Action | undefined;
  titles: [actual: string, wanted: string];
}

function describeEdit(edit: Action | undefined, withArguments: boolean): string {
  if (!edit) return 'none';
  return withArguments
    ? `${edit.name} ${preview(JSON.stringify(edit.arguments ?? {}))}`
    : edit.name;
}

function describeValue(value: unknown): string {
  return value === undefined ? '—' : excerpt(JSON.stringify(value));
}

/** Two edits side by side: the fields that differ, where they use the same tool. */
export function EditComparison({ actual, wanted, titles }: EditComparisonProps): JSX.Element {
  const fields = actual && actual.name === wanted?.name ? diffFields(actual, wanted) : [];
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
          <td>{describeEdit(actual, fields.length === 0)}</td>
          <td>{describeEdit(wanted, fields.length === 0)}</td>
        </tr>
        {fields.map((difference) => (
          <tr class="differs">
            <th>{excerpt(difference.field)}</th>
            <td>{describeValue(difference.actual)}</td>
            <td>{describeValue(difference.wanted)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
