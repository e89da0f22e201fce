import { useMemo, useRef } from 'preact/hooks';
import type { Digest } from '../study/figures/digest';
import { refKey } from '../study/refs';
import { allPages } from '../study/threads/paging';
import { useLoaded } from './hooks';
import { host } from './host';
import type { Navigation } from './navigation';
import type { LogView } from './protocol';
import type { Row } from './run-list/filter';

async function rowsOf({ path, name }: LogView): Promise<Row[]> {
  const entries = await allPages((from) => host.entries(path, from));
  return entries.map((entry) => ({
    ref: { log: path, run: entry.position },
    logName: name,
    entry,
    digest: undefined,
  }));
}

function useDigests(revision: number): { byRun: Map<string, Digest> } | undefined {
  const known = useRef({ edition: -1, read: 0, byRun: new Map<string, Digest>() });
  const catchUp = async (): Promise<{ byRun: Map<string, Digest> }> => {
    for (;;) {
      const { edition, news } = await host.digests(known.current.edition, known.current.read);
      if (edition !== known.current.edition) known.current = { edition, read: 0, byRun: new Map() };
      if (news.length === 0) return { byRun: known.current.byRun };
      for (const [key, digest] of news) known.current.byRun.set(key, digest);
      known.current.read += news.length;
    }
  };
  return useLoaded(catchUp, '', revision).value;
}

/** Every run of the logs, each with its digest once it has one. Undefined until they are counted. */
export function useRows(
  logs: LogView[] | undefined,
  revisions: Navigation['revisions'],
): Row[] | undefined {
  const load = async (): Promise<Row[] | undefined> =>
    logs && (await Promise.all(logs.map(rowsOf))).flat();
  const rows = useLoaded(load, '', logs).value;
  const digests = useDigests(revisions.digests);
  return useMemo(
    () => rows?.map((row) => ({ ...row, digest: digests?.byRun.get(refKey(row.ref)) })),
    [rows, digests],
  );
}
