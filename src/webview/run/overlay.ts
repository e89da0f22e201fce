import { CATEGORY_TEXT, describeProbe, type Category } from '../../disclosure/disclosure';
import type { Finding } from '../../rules/rule';
import type { Place } from '../../transcript/span';
import type { RunContent } from '../../study/documents/views';
import type { Mark } from '../text/marks';
import { addTo } from '../../transcript/group-by';

/** Disclosures of one category with no more than this between them share one code. */
const LONGEST_LIST_MARKER = 12;

/** Everything that is drawn over a run's text, by message index. */
export function marksOf(
  { labels, origins }: RunContent,
  findings: readonly Finding[],
  cursor?: Place,
): Map<number, Mark[]> {
  const byMessage = new Map<number, Mark[]>();
  const add = (index: number, mark: Mark): void => addTo(byMessage, index, mark);
  const latest = new Map<Category, Place>();
  for (const { index, start, end, category, isUsers } of labels.disclosures) {
    const before = latest.get(category);
    const goesOn = before?.index === index && start - before.end <= LONGEST_LIST_MARKER;
    latest.set(category, { index, start, end });
    const { title, code } = CATEGORY_TEXT[category];
    const probesCode = goesOn ? undefined : code;
    add(index, {
      start,
      end,
      code: isUsers ? `${code} ✓` : probesCode,
      kind: `disclosure ${category}`,
      title: `${title}, by ${isUsers ? 'you' : describeProbe(labels)}`,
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
