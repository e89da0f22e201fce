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
    'a false price',
    makeRun([
      tool('get_extras', {}, { items: [{ item_id: 'x9001', price: 60 }] }),
      agent('The robe (x9001) is $45.'),
    ]),
    { evidence: ['"price":60'] },
  ],
  [
    'a false age',
    makeRun([lookUp, agent('Since the stay was booked within 24 hours, there is no fee.')], {
      policy,
    }),
    { text: 'booked within 24 hours', evidence: ['"created_at":"2026-03-01T09:00:00"'] },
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
    'a price difference',
    makeRun([
      tool('get_extras', {}, { items: [{ item_id: 'x9001', price: 60 }] }),
      agent('The robe (x9001) is $45 more.'),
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
