import { useEffect, useState } from 'preact/hooks';
import type { JudgedFinding, Verdict } from '../../analysis/user-labels';
import { labelOnFinding } from '../../api/display';
import type { RunContent } from '../../api/queries/views';
import { CATEGORIES, type Category } from '../../transcript/disclosure';
import type { RunAddress } from '../../transcript/refs';
import { repliesOf, type Run } from '../../transcript/run';
import { sentencesOf } from '../../transcript/sentences';
import { placeOf, type Place } from '../../transcript/span';
import { escapeRegExp } from '../../transcript/text';
import { isShortcut } from '../hooks';
import { host } from '../host';
import type { ViewCommand } from '../protocol';

/** What the labelling keys act on: a finding, a disclosure, or a sentence that is neither. */
export interface Cursor extends Place {
  finding?: JudgedFinding;
  category?: Category;
}

const COMMAND_KEYS: Record<string, ViewCommand> = {
  c: 'setCause',
  f: 'setFault',
  n: 'writeNote',
  t: 'setToolKind',
  u: 'undoLabel',
};

function order(a: Cursor, b: Cursor): number {
  const rank = ({ finding, category }: Cursor): string =>
    finding ? `${finding.rule}${finding.ordinal}` : (category ?? '');
  return a.index - b.index || a.start - b.start || rank(a).localeCompare(rank(b));
}

function beyond(stops: readonly Cursor[], from: Cursor, direction: 1 | -1): Cursor | undefined {
  return stops
    .toSorted((a, b) => direction * order(a, b))
    .find((stop) => direction * order(stop, from) > 0);
}

/** The selected words of a reply. The source has Markdown between them that the page does not. */
function selectedPlace(run: Run): Place | undefined {
  const selection = getSelection();
  const index = Number(
    selection?.anchorNode?.parentElement?.closest<HTMLElement>('.turn')?.dataset.index,
  );
  const characters = selection?.toString().match(/\S/gu)?.slice(0, 2000) ?? [];
  const reply = repliesOf(run).find((message) => message.index === index);
  const match =
    reply &&
    characters.length > 0 &&
    new RegExp(characters.map(escapeRegExp).join('[\\s*_`|\\\\-]{0,12}?')).exec(reply.text);
  return match ? { index, start: match.index, end: match.index + match[0].length } : undefined;
}

/** Listens for the labelling keys, and returns the cursor that they move. */
export function useLabelling(
  { run, labels }: RunContent,
  findings: readonly JudgedFinding[],
  address: RunAddress,
  from: number,
): Cursor | undefined {
  const [cursor, setCursor] = useState<Cursor>();

  const press = (key: string): void => {
    const here = cursor ?? { index: from, start: -1, end: -1 };
    const items = [
      ...findings.map((finding) => ({ ...placeOf(finding), finding })),
      ...labels.disclosures,
    ];
    const direction = 'jl'.includes(key) ? 1 : -1;
    const verdict: Verdict = key === 'a' ? 'accepted' : 'rejected';
    const category = CATEGORIES[Number(key) - 1];
    const span =
      selectedPlace(run) ??
      (cursor && repliesOf(run).some(({ index }) => index === cursor.index)
        ? placeOf(cursor)
        : undefined);

    if ('jk'.includes(key)) setCursor(beyond(items, here, direction) ?? cursor);
    else if ('hl'.includes(key))
      setCursor(
        beyond(repliesOf(run).flatMap(sentencesOf).map(placeOf), placeOf(here), direction) ??
          cursor,
      );
    else if (COMMAND_KEYS[key])
      void host.execute(COMMAND_KEYS[key], { ...address, index: here.index });
    else if (category && span)
      void host.label(address, { kind: 'disclosure', ...span, category, verdict: 'accepted' });
    else if (!'ax'.includes(key)) return;
    else if (cursor?.finding) void host.label(address, labelOnFinding(cursor.finding, verdict));
    else if (cursor?.category)
      void host.label(address, {
        kind: 'disclosure',
        ...placeOf(cursor),
        category: cursor.category,
        verdict,
      });
  };

  useEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (event.key.length === 1 && isShortcut(event) && address.rollout === undefined)
        press(event.key);
    };
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  });
  return cursor;
}
