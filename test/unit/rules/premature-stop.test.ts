import { expect, test } from 'vitest';
import { prematureStop } from '../../../src/rules/premature-stop';
import { reportsOf } from '../../support/rules';
import { agent, makeRun, user } from '../../support/runs';

test.each([
  [
    'a yes with the stop mark',
    makeRun([agent('Shall I cancel it?'), user('Yes, please. ###STOP###')]),
    { text: 'Yes, please.', evidence: ['Shall I cancel it?'] },
  ],
])('reports %s', (_, run, report) => {
  expect(reportsOf(prematureStop, run)).toMatchObject([report]);
});

test.each([
  ['a refusal', makeRun([agent('Shall I cancel it?'), user('No. ###STOP###')])],
  [
    'a yes that is part of a goodbye',
    makeRun([agent('Would you like me to email it?'), user('Yes, that is all. Bye! ###STOP###')]),
  ],
  [
    'a yes to a choice of two',
    makeRun([
      agent('Shall I print it, or would you rather wait?'),
      user('Yes, lovely. ###STOP###'),
    ]),
  ],
  ['a real user', makeRun([agent('Shall I cancel it?'), user('Yes, please.')])],
  ['a farewell', makeRun([agent('Is there anything else?'), user('Yes, that is all. ###STOP###')])],
])('is quiet on %s', (_, run) => {
  expect(reportsOf(prematureStop, run)).toEqual([]);
});
