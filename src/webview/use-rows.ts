import { useMemo, useRef } from 'preact/hooks';
import type { RunSummary } from '../analysis/summaries/run-summary';
import { allPages } from '../api/display';
import { refKey } from '../transcript/refs';
import { useLoaded } from './hooks';
import { host } from './host';
import type { Navigation } from './navigation';
import type { LogView } from './protocol';
import { withTaskChanges, type Row } from './run-list/filter';

async function rowsOf({ path, name }: LogView): Promise<Row[]> {
  const entries = await allPages((from) => host.entries(path, from));
  return entries.map((entry) => ({
    ref: { log: path, run: entry.position },
    logName: name,
    entry,
    summary: undefined,
  }));
}

function useSummaries(revision: number): { byRun: Map<string, RunSummary> } | undefined {
  const known = useRef({ generation: -1, read: 0, byRun: new Map<string, RunSummary>() });
  const catchUp = async (): Promise<{ byRun: Map<string, RunSummary> }> => {
    for (;;) {
      const { generation, entries } = await host.summaries(
        known.current.generation,
        known.current.read,
      );
      if (generation !== known.current.generation)
        known.current = { generation, read: 0, byRun: new Map() };
      if (entries.length === 0) return { byRun: known.current.byRun };
      for (const [key, summary] of entries) known.current.byRun.set(key, summary);
      known.current.read += entries.length;
    }
  };
  return useLoaded(catchUp, '', revision).value;
}

/** Every run of the logs, each with its summary once it has one. Undefined until they are counted. */
export function useRows(
  logs: LogView[] | undefined,
  revisions: Navigation['revisions'],
): Row[] | undefined {
  const load = async (): Promise<Row[] | undefined> =>
    logs && (await Promise.all(logs.map(rowsOf))).flat();
  const rows = useLoaded(load, '', logs).value;
  const summaries = useSummaries(revisions.summaries);
  return useMemo(() => {
    const summarised = rows?.map((row) => ({
      ...row,
      summary: summaries?.byRun.get(refKey(row.ref)),
    }));
    return summarised && withTaskChanges(summarised, logs ?? []);
  }, [rows, summaries]);
}
