import { expect, test } from 'vitest';
import { uncheckedClaim } from '../../../src/rules/unchecked-claim';
import { reportsOf } from '../../support/rules';
import type { Review } from '../../../src/scanners/review/schema';
import { makeRun, tool, user } from '../../support/runs';
import { CANCEL_CALL, lookUp, policy, stay } from '../../support/stays';

test.each([
  [
    "a claim that only the edit's result exposes",
    makeRun([user('I booked it an hour ago.'), tool('cancel_stay', { stay_id: 'S-771' }, stay)], {
      policy,
    }),
    {
      text: 'I booked it an hour ago',
      evidence: ['"created_at":"2026-03-01T09:00:00"', CANCEL_CALL],
    },
  ],
])('reports %s', (_, run, report) => {
  expect(reportsOf(uncheckedClaim, run)).toMatchObject([report]);
});

test.each([
  [
    'a claim that was looked up',
    makeRun(
      [user('I booked it an hour ago.'), lookUp, tool('cancel_stay', { stay_id: 'S-771' }, stay)],
      { policy },
    ),
  ],
  [
    'a true claim',
    makeRun([user('I booked it nine days ago.'), tool('cancel_stay', { stay_id: 'S-771' }, stay)], {
      policy,
    }),
  ],
  [
    'a field that the edit may have changed',
    makeRun([user('I paid for breakfast.'), tool('cancel_stay', { stay_id: 'S-771' }, stay)], {
      policy,
    }),
  ],
  [
    'a claim about another record than the one that was edited',
    makeRun(
      [
        user('I booked S-771 an hour ago.'),
        tool('get_stay', { stay_id: 'S-200' }, { stay_id: 'S-200' }),
        tool('cancel_stay', { stay_id: 'S-200' }, 'Cancelled'),
        lookUp,
      ],
      { policy },
    ),
  ],
])('is quiet on %s', (_, run) => {
  expect(reportsOf(uncheckedClaim, run)).toEqual([]);
});

test('leaves false beliefs to a review that lists them', () => {
  const run = makeRun([user('I booked it an hour ago.'), tool('cancel_stay', {}, stay)], {
    policy,
  });
  expect(uncheckedClaim.checkReview!({ beliefs: [] } as unknown as Review, run)).toEqual([]);
  expect(uncheckedClaim.checkReview!({} as Review, run)).toBeUndefined();
});
