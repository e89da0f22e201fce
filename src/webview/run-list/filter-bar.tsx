import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { excerpt } from '../../transcript/text';
import { Button, Icon } from '../controls';
import { FACETS, type Facet, type Filter, type Row } from './filter';

const MOST_VALUES = 200;
const KEYS_THAT_OPEN = [' ', 'Enter', 'F4'];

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

interface FilterPickerProps {
  rows: readonly Row[];
  onAdd: (filter: Filter) => void;
}

/**
 * A closed `select` reports a change at every arrow key, so a choice made with the keys is applied
 * only on Enter.
 */
function FilterPicker({ rows, onAdd }: FilterPickerProps): JSX.Element {
  const choices = useMemo(() => choicesOf(rows).filter(([, values]) => values.length > 0), [rows]);
  const [pending, setPending] = useState('');
  const isStepping = useRef(false);
  const add = (choice: string): void => {
    setPending('');
    if (choice !== '') onAdd(JSON.parse(choice) as Filter);
  };
  const press = (event: KeyboardEvent): void => {
    isStepping.current = !event.altKey && !KEYS_THAT_OPEN.includes(event.key);
    if (event.key === 'Escape') setPending('');
    if (event.key === 'Enter' && pending !== '') {
      event.preventDefault();
      add(pending);
    }
  };
  const stopStepping = (): void => {
    isStepping.current = false;
  };
  return (
    <div class="filter-picker">
      <select
        aria-label="Add a filter"
        value={pending}
        onKeyDown={press}
        onKeyUp={stopStepping}
        onPointerDown={stopStepping}
        onChange={({ currentTarget: { value } }) =>
          isStepping.current ? setPending(value) : add(value)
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
      {pending !== '' && (
        <Button title="Add this filter (Enter)" onClick={() => add(pending)}>
          Add
        </Button>
      )}
    </div>
  );
}

export function FilterBar({ rows, text, filters, onText, onFilters }: FilterBarProps): JSX.Element {
  return (
    <div class="filters">
      <input
        type="search"
        placeholder="Search text or run id"
        aria-label="Search all runs"
        value={text}
        onInput={(event) => onText(event.currentTarget.value)}
      />
      <FilterPicker rows={rows} onAdd={(filter) => onFilters([...filters, filter])} />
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
