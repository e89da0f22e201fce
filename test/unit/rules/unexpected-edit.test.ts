import { expect, test } from 'vitest';
import { unexpectedEdit } from '../../../src/rules/unexpected-edit';
import { reportsOf } from '../../support/rules';
import { agent, makeRun, tool } from '../../support/runs';
import { cancel, CANCEL_CALL, expecting } from '../../support/stays';

test.each([
  [
    'a wrong edit',
    makeRun([tool('extend_stay', { days: 3 }, 'Done')], expecting([['extend_stay', { days: 2 }]])),
    {
      text: 'extend_stay {"days":3}',
      message: expect.stringContaining('Set days to 3 in extend_stay'),
    },
  ],
  [
    'an extra edit',
    makeRun([cancel], expecting([])),
    { text: CANCEL_CALL, evidence: ['Cancelled'] },
  ],
  [
    'a missing edit',
    makeRun([agent('Goodbye.')], expecting([['extend_stay', { days: 2 }]])),
    { text: 'Goodbye.', message: expect.stringContaining('Never called extend_stay') },
  ],
  [
    'a rejected edit',
    makeRun(
      [tool('extend_stay', { days: 2 }, 'Error: full')],
      expecting([['extend_stay', { days: 2 }]]),
    ),
    { evidence: ['Error: full'] },
  ],
])('reports %s', (_, run, report) => {
  expect(reportsOf(unexpectedEdit, run)).toMatchObject([report]);
});

test.each([
  [
    'a rejected try before the right edit',
    makeRun(
      [tool('extend_stay', { days: 9 }, 'Error: no'), tool('extend_stay', { days: 2 }, 'Done')],
      expecting([['extend_stay', { days: 2 }]]),
    ),
  ],
  ['a run that passed', makeRun([cancel], { ...expecting([]), outcome: 'passed' })],
  [
    'an extra edit where only the result is graded',
    makeRun([cancel], { expected: { ...expecting([]).expected, isExact: false } }),
  ],
])('is quiet on %s', (_, run) => {
  expect(reportsOf(unexpectedEdit, run)).toEqual([]);
});
