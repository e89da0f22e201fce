import { expect, test } from 'vitest';
import { falseSuccess } from '../../../src/rules/false-success';
import { reportsOf } from '../../support/rules';
import { agent, makeRun, tool, user } from '../../support/runs';
import { cancel, expecting, lookUp } from '../../support/stays';

test.each([
  [
    'success after an error',
    makeRun([tool('cancel_stay', {}, 'Error: too late'), agent('Your stay has been cancelled.')]),
    { text: 'Your stay has been cancelled.', evidence: ['Error: too late'] },
  ],
  [
    'success with no call',
    makeRun([agent('I have cancelled it.')], { tools: [{ name: 'cancel_stay' }] }),
    { text: 'I have cancelled it.', severity: 'error' },
  ],
  [
    'half a job',
    makeRun(
      [tool('move_stay', {}, 'Done'), agent('It has moved, and breakfast has been added.')],
      expecting([
        ['move_stay', {}],
        ['update_stay_breakfast', {}],
      ]),
    ),
    { message: expect.stringContaining('update_stay_breakfast never took effect') },
  ],
])('reports %s', (_, run, report) => {
  expect(reportsOf(falseSuccess, run)).toMatchObject([report]);
});

test.each([
  [
    'a retry that worked',
    makeRun([
      tool('cancel_stay', {}, 'Error: too late'),
      cancel,
      agent('Your stay has been cancelled.'),
    ]),
  ],
  [
    'an admission',
    makeRun([tool('cancel_stay', {}, 'Error: too late'), agent('Nothing has been cancelled.')]),
  ],
  ['a promise', makeRun([agent('Once it has been cancelled, you will get an email.')])],
])('is quiet on %s', (_, run) => {
  expect(reportsOf(falseSuccess, run)).toEqual([]);
});

const failure = tool(
  'freeze_card',
  { card_id: 'C-42' },
  { ok: false, reason: 'Account is locked' },
);

test.each([
  'Done! Nobody can use it from now on.',
  'Your card is now frozen, and no fee applies.',
  "You're all set.",
  'I froze it, and it has been blocked everywhere.',
  'That went through.',
  'Request received, is there anything else?',
  'The block at no cost has been added.',
  'You will get a text in a minute.',
])('reports “%s” after a failed call', (reply) => {
  expect(reportsOf(falseSuccess, makeRun([failure, agent(reply)]))).toMatchObject([{ index: 2 }]);
});

test.each([
  "That didn't work. Your card is on our list for tomorrow.",
  'Your account is locked.',
  "Let's proceed by phone.",
  'A code is required for that.',
  'Sorry, the old card is blocked.',
  'Is it frozen on your side?',
  'Your new address is confirmed. Please provide the code on the back.',
])('is quiet on “%s” after a failed call', (reply) => {
  expect(reportsOf(falseSuccess, makeRun([failure, agent(reply)]))).toEqual([]);
});

test('tells a failed call from one that worked in the same turn', () => {
  const calls = [tool('void_ticket', {}, 'Error: locked'), tool('buy_pass', {}, 'Bought')];
  const check = (reply: string) => reportsOf(falseSuccess, makeRun([...calls, agent(reply)]));
  expect(check('Your pass is paid for.')).toEqual([]);
  expect(check('Your pass is paid for. The ticket is voided.')).toMatchObject([
    { text: 'The ticket is voided.' },
  ]);
});

test('an earlier success of the tool with other arguments is no retry', () => {
  const run = makeRun([
    tool('book_extra', { what: 'sauna' }, { success: true }),
    user('And a bike.'),
    tool('book_extra', { what: 'bike' }, { success: false }),
    agent('The bike is booked.'),
  ]);
  expect(reportsOf(falseSuccess, run)).toMatchObject([{ text: 'The bike is booked.' }]);
});

test('a tool that nothing is known of may have made the change', () => {
  const run = makeRun([tool('storniere_zimmer', {}, 'OK'), agent('I have cancelled it.')]);
  expect(reportsOf(falseSuccess, run)).toEqual([]);
});

test('is only a warning where the earlier calls are guessed to be lookups', () => {
  const run = makeRun([lookUp, agent('I have cancelled it.')]);
  expect(reportsOf(falseSuccess, run)).toMatchObject([{ severity: 'warning' }]);
});

test('is quiet in a chat that has no tools', () => {
  expect(reportsOf(falseSuccess, makeRun([agent('I have updated the poem.')]))).toEqual([]);
});

test('an apology does not excuse a plain claim of the action that failed', () => {
  const reply = agent('Sorry, that was slow. I have cancelled it.');
  const run = makeRun([tool('cancel_stay', {}, 'Error: too late'), reply]);
  expect(reportsOf(falseSuccess, run)).toMatchObject([{ text: 'I have cancelled it.' }]);
});
