import { useEffect, useMemo, useState } from 'preact/hooks';
import type { SearchHit } from '../../analysis/search';
import { patternOf } from '../../api/display';
import { refKey } from '../../transcript/refs';
import { host } from '../host';
import { matchInList, runsNamed, type Row } from './filter';

const BATCH = 100;
const TYPING_MILLISECONDS = 200;

interface Progress {
  text: string;
  hits: Map<string, SearchHit>;
  searched: number;
}

export interface Search {
  rows: Row[];
  /** How many runs have been searched so far. Undefined once the search has finished. */
  searched: number | undefined;
  pattern: RegExp | undefined;
}

/** Narrows `listed` to the runs whose title, headline, findings or messages hold the text, as the answers come in. New text cancels the old search. */
export function useSearch(
  all: readonly Row[],
  listed: Row[],
  text: string,
  revision: number,
): Search {
  const [progress, setProgress] = useState<Progress>({ text: '', hits: new Map(), searched: 0 });
  const named = useMemo(() => runsNamed(listed, text), [listed, text]);
  const isSearch = text !== '' && !named;

  useEffect(() => {
    const cancellation = new AbortController();
    const search = async (): Promise<void> => {
      const hits = new Map<string, SearchHit>();
      for (let from = 0; from < all.length; from += BATCH) {
        const refs = all.slice(from, from + BATCH).map(({ ref }) => ref);
        const answers = await host.search(text, refs);
        if (cancellation.signal.aborted) return;
        refs.forEach(
          (ref, position) => answers[position] && hits.set(refKey(ref), answers[position]),
        );
        setProgress({ text, hits, searched: from + refs.length });
      }
    };
    const timer = isSearch ? setTimeout(() => void search(), TYPING_MILLISECONDS) : undefined;
    return () => {
      clearTimeout(timer);
      cancellation.abort();
    };
  }, [text, isSearch, all.length, revision]);

  return useMemo(() => {
    if (!isSearch) return { rows: named ?? listed, searched: undefined, pattern: undefined };
    const { hits, searched } = progress.text === text ? progress : { hits: undefined, searched: 0 };
    const rows = listed.flatMap((row) => {
      const hit = hits?.get(refKey(row.ref));
      return hit ? { ...row, hit } : (matchInList(row, text) ?? []);
    });
    return {
      rows,
      searched: searched < all.length ? searched : undefined,
      pattern: patternOf(text),
    };
  }, [listed, named, progress, text]);
}
