import { useEffect, useState } from 'preact/hooks';
import type { JudgedFinding, Verdict } from '../../analysis/user-labels';
import { labelOnFinding } from '../../api/display';
import { CATEGORIES, type Category, type Labels } from '../../transcript/disclosure';
import type { RunAddress } from '../../transcript/refs';
import { repliesOf, type Run } from '../../transcript/run';
import { sentencesOf } from '../../transcript/sentences';
import { placeOf, type Place } from '../../transcript/span';
import { isShortcut } from '../hooks';
import { host } from '../host';
import type { ViewCommand } from '../protocol';
import { spanOfRange } from '../text/selection';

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

/** The selected words of the first reply that the selection reaches into. */
function selectedPlace(): Place | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  for (const reply of document.querySelectorAll('.conversation .speech.assistant')) {
    const span = range.intersectsNode(reply) ? spanOfRange(reply, range) : undefined;
    if (span) return { index: Number(reply.closest<HTMLElement>('.turn')?.dataset.index), ...span };
  }
  return undefined;
}

/** Listens for the labelling keys, and returns the cursor that they move. */
export function useLabelling(
  run: Run,
  labels: Labels,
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
      selectedPlace() ??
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
