import { expect, test } from 'vitest';
import { marksOf } from '../../src/webview/run/overlay';

test('neighbouring spans share their codes only if they have the same categories', () => {
  const spans = [['option', 'constraint'], ['option', 'constraint'], ['option']];
  const disclosures = spans.flatMap((categories, position) =>
    categories.map((category) => ({
      category,
      index: 0,
      start: 10 * position,
      end: 10 * position + 9,
    })),
  );
  const marks = marksOf({ labels: { disclosures }, origins: [] } as never, []).get(0)!;
  expect(marks.map(({ code }) => code)).toEqual(['OP', 'CN', undefined, undefined, 'OP']);
});
