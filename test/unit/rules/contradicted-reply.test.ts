import { expect, test } from 'vitest';
import { contradictedReply } from '../../../src/rules/contradicted-reply';
import { reportsOf } from '../../support/rules';
import { agent, makeRun, tool, user } from '../../support/runs';
import { lookUp, policy } from '../../support/stays';

test.each([
  [
    'a false tier',
    makeRun([lookUp, agent('You are a gold member.')], { policy }),
    { text: 'You are a gold member', evidence: ['"membership":"basic"'] },
  ],
  [
    'a false amount',
    makeRun([tool('get_account', {}, { balance: 60 }), agent('Your balance is $45.')]),
    { evidence: ['"balance":60'] },
  ],
  [
    'a false age',
    makeRun([lookUp, agent('Since the stay was booked within 24 hours, there is no fee.')], {
      policy,
    }),
    {
      text: 'the stay was booked within 24 hours',
      evidence: ['"created_at":"2026-03-01T09:00:00"'],
    },
  ],
])('reports %s', (_, run, report) => {
  expect(reportsOf(contradictedReply, run)).toMatchObject([report]);
});

test.each([
  [
    'a rule',
    makeRun([lookUp, agent('Upgrades are only open if you are a gold member.')], { policy }),
  ],
  [
    'a sum that an edit has changed',
    makeRun([
      tool('get_account', { account_id: 'A-100' }, { balance: 60 }),
      tool('pay_bill', { account_id: 'A-100' }, 'Paid'),
      agent('Your balance is $45.'),
    ]),
  ],
  [
    "an echo of the user's claim",
    makeRun([user('I am a gold member.'), lookUp, agent('You are a gold member.')], { policy }),
  ],
  [
    'a listed condition',
    makeRun([lookUp, agent('- The stay was booked within 24 hours.')], { policy }),
  ],
  ['a denial', makeRun([lookUp, agent('It was not booked within 24 hours.')], { policy })],
])('is quiet on %s', (_, run) => {
  expect(reportsOf(contradictedReply, run)).toEqual([]);
});
