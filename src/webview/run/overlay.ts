import type { Highlights } from '../../api/workers/log-set';
import type { Finding } from '../../rules/rule';
import {
  CATEGORY_TEXT,
  describeProbe,
  type Category,
  type Disclosure,
} from '../../transcript/disclosure';
import { addTo, groupBy } from '../../transcript/group-by';
import type { Place } from '../../transcript/span';
import type { Mark } from '../text/marks';

/** Spans that are at most this many characters apart, as list items are, count as adjacent. */
const LONGEST_LIST_MARKER = 12;

/**
 * The disclosures whose two-letter code is hidden, because the span just before has the same
 * categories.
 */
function continuationsIn(disclosures: readonly Disclosure[]): Set<Disclosure> {
  const spans = [
    ...groupBy(disclosures, ({ index, start, end }) => `${index} ${start} ${end}`).values(),
  ];
  const categoriesOf = (span: Disclosure[]): string => span.map(({ category }) => category).join();
  const continuing = spans.filter((span, position) => {
    const before = spans[position - 1];
    if (before?.[0].index !== span[0].index) return false;
    return (
      span[0].start - before[0].end <= LONGEST_LIST_MARKER &&
      categoriesOf(before) === categoriesOf(span)
    );
  });
  return new Set(continuing.flat());
}

/** Everything that is drawn over a run's text, by message index. */
export function marksOf(
  { labels, origins }: Highlights,
  findings: readonly Finding[],
  cursor?: Place & { category?: Category },
): Map<number, Mark[]> {
  const byMessage = new Map<number, Mark[]>();
  const add = (index: number, mark: Mark): void => addTo(byMessage, index, mark);
  const continuing = continuationsIn(labels.disclosures);
  for (const disclosure of labels.disclosures) {
    const { index, start, end, category, isUsers } = disclosure;
    const { title, code, meaning } = CATEGORY_TEXT[category];
    const hasCursor =
      cursor?.category === category && cursor.index === index && cursor.start === start;
    const probesCode = continuing.has(disclosure) && !hasCursor ? undefined : code;
    add(index, {
      start,
      end,
      code: isUsers ? `${code} ✓` : probesCode,
      kind: `disclosure ${category}${hasCursor ? ' selected' : ''}`,
      title: `${title} (${code}). ${meaning} Marked by ${isUsers ? 'you' : describeProbe(labels)}.`,
    });
  }
  for (const { index, start, end, severity, message, evidence } of findings) {
    add(index, { start, end, kind: `flagged ${severity}`, title: message });
    for (const site of evidence)
      add(site.index, { start: site.start, end: site.end, kind: 'cited', title: site.note });
  }
  for (const { index, start, end, source } of origins)
    add(index, { start, end, kind: 'sourced', title: source });
  if (cursor)
    add(cursor.index, { start: cursor.start, end: cursor.end, kind: 'cursor', title: '' });
  return byMessage;
}
