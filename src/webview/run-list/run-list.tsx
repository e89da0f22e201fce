import type { JSX } from 'preact';
import { useContext, useEffect, useMemo, useRef } from 'preact/hooks';
import { reviewStateOf } from '../../api/display';
import { runTitle } from '../../transcript/run';
import { counted } from '../../transcript/text';
import { NavigationContext } from '../navigation';
import type { Destination } from '../protocol';
import { RunIcon } from '../run-icon';
import type { Row } from './filter';
import { usePreloadedNeighbours } from './use-preloaded-neighbours';
import { useVirtualRows } from './use-virtual-rows';

const ROW_HEIGHT = 44;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

interface RowContentProps {
  row: Row;
  /** Text that distinguishes the run from others with the same title. */
  qualifier: string;
}

function RowContent({
  row: { entry, logName, summary, hit },
  qualifier,
}: RowContentProps): JSX.Element {
  const findings = summary?.rules.length ?? 0;
  const state = summary && reviewStateOf(summary);
  return (
    <>
      <RunIcon outcome={entry.outcome} checked={summary} />
      <span class="title" title={`${runTitle(entry)} in ${logName}`}>
        {runTitle(entry)} <span class="muted">{qualifier}</span>
      </span>
      {findings === 0 && entry.outcome === 'ungraded' && state !== 'reviewed' && (
        <span class="caption">{state}</span>
      )}
      {findings > 0 && (
        <span class="count" title={counted(findings, 'finding')}>
          {findings}
        </span>
      )}
      <span class="detail">
        {hit?.snippet ?? summary?.diagnosis?.headline ?? entry.earlyEnding ?? entry.opening}
      </span>
    </>
  );
}

function nameInLog({ entry, logName }: Row): string {
  return `${logName} ${runTitle(entry)}`;
}

function repeatedNames(rows: readonly Row[]): Set<string> {
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  for (const name of rows.map(nameInLog)) (seen.has(name) ? repeated : seen).add(name);
  return repeated;
}

interface RunListProps {
  rows: readonly Row[];
  /** Every run, listed or not. */
  all: readonly Row[];
  selected: Destination | undefined;
}

export function RunList({ rows, all, selected }: RunListProps): JSX.Element {
  const { go, nameOfLog } = useContext(NavigationContext);
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualRows(scroller, rows.length, ROW_HEIGHT);
  const current = useMemo(
    () => rows.findIndex(({ ref }) => ref.run === selected?.run && ref.log === selected.log),
    [rows, selected],
  );
  useEffect(() => virtual.scrollToIndex(Math.max(0, current)), [current]);
  usePreloadedNeighbours(rows, current);

  const repeated = useMemo(() => repeatedNames(all), [all]);
  const qualifierOf = (row: Row): string =>
    `${repeated.has(nameInLog(row)) ? `run ${row.ref.run}` : ''} ${nameOfLog(row.ref.log) ?? ''}`;

  const open = ({ ref, hit }: Row): void =>
    go(hit ? { ...ref, index: hit.index } : { ...ref, tab: selected?.tab });
  const step = (event: KeyboardEvent): void => {
    const distance = STEPS[event.key];
    const next = distance && rows[Math.min(rows.length - 1, Math.max(0, current + distance))];
    if (!next) return;
    event.preventDefault();
    open(next);
  };
  const items = virtual.getVirtualItems();
  const active = items.some(({ index }) => index === current) ? `row-${current}` : undefined;

  return (
    <div
      class="rows"
      ref={scroller}
      role="listbox"
      aria-label="Runs"
      tabIndex={0}
      aria-activedescendant={active}
      onKeyDown={step}
    >
      <div style={{ height: `${virtual.getTotalSize()}px` }}>
        {items.map(({ index, start }) => {
          const row = rows[index];
          const style = { top: `${start}px`, height: `${ROW_HEIGHT}px` };
          return (
            row && (
              <div
                key={index}
                id={`row-${index}`}
                class="row"
                role="option"
                aria-selected={index === current}
                style={style}
                onClick={() => open(row)}
              >
                <RowContent row={row} qualifier={qualifierOf(row)} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
