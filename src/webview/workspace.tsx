import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { describeCoverage, shortLogNames } from '../api/display';
import { refKey } from '../transcript/refs';
import { counted } from '../transcript/text';
import { Button, Link } from './controls';
import { Help } from './help';
import { usePersistentState } from './hooks';
import { host, view } from './host';
import { NavigationContext, type Navigation } from './navigation';
import { AnswerCard } from './overview/answer-card';
import { Overview } from './overview/overview';
import type { Destination, LogView } from './protocol';
import { analysisCache } from './run-cache';
import {
  answerInFilters,
  applyFilters,
  withoutRemovedLogs,
  type Filter,
  type Row,
} from './run-list/filter';
import { FilterBar } from './run-list/filter-bar';
import { RunList } from './run-list/run-list';
import { useSearch } from './run-list/use-search';
import { RunView } from './run/run-view';
import { useRows } from './use-rows';

const NO_ROWS: Row[] = [];

interface WorkspaceProps {
  /** Absent while the runs are being counted. */
  logs: LogView[] | undefined;
  destination: Destination | null;
  go: Navigation['go'];
  revisions: Navigation['revisions'];
}

/**
 * The next finding in this run or, after its last one, the first finding of the next listed run
 * that has any.
 */
async function findingBeyond(
  from: Destination | null,
  rows: readonly Row[],
  direction: 1 | -1,
): Promise<Destination | undefined> {
  const ordered = direction === 1 ? rows : rows.toReversed();
  const position = from ? ordered.findIndex(({ ref }) => refKey(ref) === refKey(from)) : -1;
  const next = ordered.slice(position + 1).find(({ summary }) => summary?.rules.length)?.ref;
  for (const place of [from, next]) {
    if (!place) continue;
    const indexes = (await analysisCache.get(place)).findings
      .map(({ index }) => index)
      .sort((a, b) => direction * (a - b));
    const index = indexes.find(
      (each) => place !== from || from.index === undefined || direction * (each - from.index) > 0,
    );
    if (index !== undefined) return { ...place, index, tab: 'conversation' };
  }
  return undefined;
}

/** The run list, beside the overview or one run. */
export function Workspace({ logs, destination, go, revisions }: WorkspaceProps): JSX.Element {
  const [text, setText] = usePersistentState('search', '');
  const [filters, setFilters] = usePersistentState<Filter[]>('listFilters', []);
  const [isListOpen, setListOpen] = useState(false);
  const loaded = useRows(logs, revisions);
  const all = loaded ?? NO_ROWS;
  const filtered = useMemo(() => applyFilters(all, filters), [all, filters]);
  const { rows, searched, pattern } = useSearch(all, filtered, text.trim(), revisions.log);
  const coverage = useMemo(() => {
    const summaries = rows.flatMap(({ summary }) => summary ?? []);
    return summaries.length > 0 && summaries.length === rows.length
      ? describeCoverage(summaries)
      : '';
  }, [rows]);

  useEffect(() => {
    setListOpen(false);
    void host.showing(destination);
  }, [destination]);
  useEffect(() => {
    if (logs) setFilters(withoutRemovedLogs(filters, logs));
  }, [logs]);
  const shortNames = useMemo(() => shortLogNames(logs ?? []), [logs]);
  const nameOfLog = (path: string): string | undefined =>
    shortNames.size > 1 ? shortNames.get(path) : undefined;
  view.stepToFinding = (direction) =>
    void findingBeyond(destination, rows, direction).then((next) => next && go(next));
  const browse = (...chosen: Filter[]): void => {
    setText('');
    setFilters(chosen);
    const [first] = applyFilters(all, chosen);
    const tab = chosen[0]?.facet === 'Arm' ? 'rollouts' : undefined;
    if (first) go({ ...first.ref, index: first.hit?.index, tab });
  };
  const shown =
    destination &&
    all.find(({ ref }) => ref.run === destination.run && ref.log === destination.log);
  const answer = shown && answerInFilters(shown, filters);
  const showOverview = (): void => {
    setListOpen(false);
    go(null);
  };

  return (
    <NavigationContext.Provider value={{ go, browse, nameOfLog, sought: pattern, revisions }}>
      <div class={isListOpen ? 'panes list-open' : 'panes'}>
        <nav class="run-list" aria-label="Runs">
          <div class="list-actions">
            <Button icon="graph" onClick={showOverview}>
              Overview
            </Button>
            <Button icon="list-flat" onClick={() => setListOpen(!isListOpen)}>
              Runs
            </Button>
            <Help />
          </div>
          <FilterBar
            rows={rows}
            text={text}
            filters={filters}
            onText={setText}
            onFilters={setFilters}
          />
          {rows.length > 0 ? (
            <RunList rows={rows} all={all} selected={destination ?? undefined} />
          ) : (
            <p class="placeholder">
              {loaded && searched === undefined
                ? 'No run matches. Clear the search, or remove a filter.'
                : 'Looking…'}
            </p>
          )}
          <footer>
            <span role="status">
              {rows.length < all.length && `${rows.length} of `}
              {counted(all.length, 'run')}
            </span>
            <span>{coverage}</span>
            {searched !== undefined && (
              <span>
                Searched {searched} <Link onClick={() => setText('')}>Cancel</Link>
              </span>
            )}
          </footer>
        </nav>
        {destination ? (
          <RunView destination={destination}>
            {shown && answer && <AnswerCard row={shown} answer={answer} isInRun />}
          </RunView>
        ) : (
          <Overview logs={loaded && logs} rows={all} />
        )}
      </div>
    </NavigationContext.Provider>
  );
}
