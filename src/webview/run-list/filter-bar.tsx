import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { excerpt } from '../../transcript/text';
import { Icon } from '../controls';
import { FACETS, type Facet, type Filter, type Row } from './filter';

const MOST_VALUES = 200;

interface FilterBarProps {
  rows: readonly Row[];
  text: string;
  filters: Filter[];
  onText: (text: string) => void;
  onFilters: (filters: Filter[]) => void;
}

/** Each value that would narrow the list, with the number of runs that it would leave. */
function choicesOf(rows: readonly Row[]): [Facet, [string, number][]][] {
  return (Object.keys(FACETS) as Facet[]).map((facet) => {
    const tally = new Map<string, number>();
    for (const row of rows) {
      for (const value of new Set<string>(FACETS[facet](row)))
        tally.set(value, (tally.get(value) ?? 0) + 1);
    }
    const counts = [...tally].filter(([, count]) => count < rows.length);
    return [
      facet,
      (facet === 'Task' ? counts : counts.sort((a, b) => b[1] - a[1])).slice(0, MOST_VALUES),
    ];
  });
}

export function FilterBar({ rows, text, filters, onText, onFilters }: FilterBarProps): JSX.Element {
  const choices = useMemo(() => choicesOf(rows).filter(([, values]) => values.length > 0), [rows]);
  return (
    <div class="filters">
      <input
        type="search"
        placeholder="Search text or run id"
        aria-label="Search all runs"
        value={text}
        onInput={(event) => onText(event.currentTarget.value)}
      />
      <select
        aria-label="Add a filter"
        value=""
        onChange={(event) =>
          onFilters([...filters, JSON.parse(event.currentTarget.value) as Filter])
        }
      >
        <option value="">Add a filter…</option>
        {choices.map(([facet, values]) => (
          <optgroup key={facet} label={facet}>
            {values.map(([value, count]) => (
              <option key={value} value={JSON.stringify({ facet, value })}>
                {excerpt(value, 60)} ({count})
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      {filters.map((filter) => (
        <button
          class="filter"
          title="Remove this filter"
          onClick={() => onFilters(filters.filter((each) => each !== filter))}
        >
          <span class="preview">
            {filter.facet}: {excerpt(filter.value)}
          </span>
          <Icon name="close" />
        </button>
      ))}
    </div>
  );
}
