import { expect, test } from 'vitest';
import { failingLoop } from '../../../src/rules/failing-loop';
import { reportsOf } from '../../support/rules';
import { makeRun, tool } from '../../support/runs';

const timeout = tool('cancel_stay', {}, 'Error: the request timed out');
const usersFailure = tool('pay_bill', {}, 'Error: no funds').map((draft) =>
  draft.role === 'assistant' ? { ...draft, role: 'user' as const } : draft,
);

test.each([
  ['a timeout that goes on', makeRun([timeout, timeout, timeout]), { index: 2 }],
  [
    'the same failure thrice, once',
    makeRun([
      tool('cancel_stay', {}, 'Error: too late'),
      tool('cancel_stay', {}, 'Error: too late'),
      tool('cancel_stay', {}, 'Error: too late'),
    ]),
    { index: 2, evidence: ['Error: too late'], message: expect.stringContaining('3 times') },
  ],
])('reports %s', (_, run, report) => {
  expect(reportsOf(failingLoop, run)).toMatchObject([report]);
});

test.each([
  [
    'a retry after an edit',
    makeRun([
      tool('cancel_stay', {}, 'Error: too late'),
      tool('move_stay', {}, 'Done'),
      tool('cancel_stay', {}, 'Error: too late'),
    ]),
  ],
  ['the calls of the user', makeRun([usersFailure, usersFailure])],
  ['one retry after a timeout', makeRun([timeout, timeout])],
  [
    'a retry after a tool that nothing is known of',
    makeRun([
      tool('cancel_stay', {}, 'Error: too late'),
      tool('shell', {}, 'Done'),
      tool('cancel_stay', {}, 'Error: too late'),
    ]),
  ],
  [
    'a retry with other arguments',
    makeRun([
      tool('cancel_stay', {}, 'Error: too late'),
      tool('cancel_stay', { force: true }, 'Error: too late'),
    ]),
  ],
])('is quiet on %s', (_, run) => {
  expect(reportsOf(failingLoop, run)).toEqual([]);
});
