import { expect, test } from 'vitest';
import { unstatedConsequence } from '../../../src/rules/unstated-consequence';
import { reportsOf } from '../../support/rules';
import { agent, makeRun, tool, user } from '../../support/runs';
import { cancel, CANCEL_CALL, lookUp, stay } from '../../support/stays';

const refund = tool('cancel_stay', { stay_id: 'S-771' }, { ...stay, refund: 60 });

test('reports a refund that no reply had mentioned', () => {
  const run = makeRun([lookUp, agent('Shall I?'), user('Yes.'), refund]);
  expect(reportsOf(unstatedConsequence, run)).toMatchObject([
    { text: CANCEL_CALL, evidence: ['"refund":60', 'Shall I?'] },
  ]);
});

test.each([
  ['a stated refund', makeRun([lookUp, agent('You will get a refund.'), user('Yes.'), refund])],
  [
    'a sum stated in another language',
    makeRun([lookUp, agent('Sie erhalten 60 € zurück.'), refund]),
  ],
  [
    'a run in a language that it cannot read',
    makeRun([
      user('Bitte stornieren Sie meinen Aufenthalt, weil ich leider krank geworden bin.'),
      lookUp,
      agent('Gerne. Sie bekommen dann den gesamten Betrag auf Ihre Karte erstattet.'),
      refund,
    ]),
  ],
  ['a cancellation with no consequence in its result', makeRun([lookUp, cancel])],
  ['a tool that only has "close" in its name', makeRun([tool('open_close_blind', {}, 'Done')])],
])('is quiet on %s', (_, run) => {
  expect(reportsOf(unstatedConsequence, run)).toEqual([]);
});
