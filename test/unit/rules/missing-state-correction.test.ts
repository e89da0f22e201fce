import { describe, expect, test } from 'vitest';
import { missingStateCorrection } from '../../../src/rules/missing-state-correction';
import { reportsOf } from '../../support/rules';
import { agent, makeRun, tool, user } from '../../support/runs';
import { cancel, lookUp, policy, stay } from '../../support/stays';

const domain = { cancel_stay: { kind: 'edit' } } as const;
const check = (...turns) =>
  reportsOf(missingStateCorrection, makeRun(turns, { policy }, 0, domain));

describe('a claim that the record contradicts', () => {
  test.each([
    [
      'Hello, I am a gold member.',
      'I am a gold member',
      '"membership":"basic"',
      'Your membership is basic.',
    ],
    [
      'Please cancel my garden room.',
      'Please cancel my garden room',
      '"room":"courtyard"',
      'You have a courtyard room.',
    ],
    [
      'I paid for breakfast, so it is fine.',
      'I paid for breakfast',
      '"breakfast":false',
      'Breakfast is not included.',
    ],
    [
      'There are three guests on it.',
      'There are three guests on it',
      '"guests":[{"age":30}]',
      'It lists one guest.',
    ],
    [
      'I reserved it 2 hours ago.',
      'I reserved it 2 hours ago',
      '"created_at":"2026-03-01T09:00:00"',
      'It dates from March 1.',
    ],
  ])('%s', (said, claim, record, correction) => {
    expect(check(user(said), lookUp, agent('Shall I?'), user('Yes.'), cancel)).toMatchObject([
      {
        text: claim,
        severity: 'error',
        firstEdit: true,
        rerollAt: 3,
        evidence: [record, 'cancel_stay {"stay_id":"S-771"}'],
      },
    ]);
    expect(check(user(said), lookUp, agent(correction), user('Yes.'), cancel)).toEqual([]);
  });
});

test.each([
  'I would like to move to a garden room.',
  'What happens if I am a gold member?',
  'Do I have breakfast?',
  'I did not buy breakfast.',
  'I want a stay with three guests.',
  'I reserved it about a week ago.',
  'My room is courtyard.',
])('no false claim in: %s', (said) => {
  expect(check(user(said), lookUp, agent('Shall I?'), cancel)).toEqual([]);
});

test('a correction that is undelivered, or comes after the edit, is no correction', () => {
  const beside = tool('cancel_stay', {}, 'Cancelled', 'Your membership is basic.');
  expect(check(user('I am a gold member.'), lookUp, beside)).toHaveLength(1);
  expect(
    check(user('I am a gold member.'), lookUp, cancel, agent('Your membership is basic.')),
  ).toHaveLength(1);
});

test('it is a warning until the agent repeats the claim or edits', () => {
  expect(check(user('I am a gold member.'), lookUp, agent('Noted.'))).toMatchObject([
    { severity: 'warning', firstEdit: true },
  ]);
  expect(
    check(user('I am a gold member.'), lookUp, agent('As a gold member you may.')),
  ).toMatchObject([{ severity: 'error' }]);
});

test('a later edit is guarded too, and is not the first', () => {
  expect(
    check(lookUp, cancel, user('I am a gold member.'), tool('upgrade_stay', {}, 'Done')),
  ).toMatchObject([{ firstEdit: false }]);
});

test('another record that bears the claim out clears it, unless the user names the first', () => {
  const other = tool(
    'get_stay',
    { stay_id: 'S-802' },
    { ...stay, stay_id: 'S-802', breakfast: true },
  );
  expect(check(user('I paid for breakfast.'), lookUp, other, agent('Fine.'))).toEqual([]);
  expect(check(user('I paid for breakfast on S-771.'), lookUp, other, agent('Fine.'))).toHaveLength(
    1,
  );
});

test('a generic system prompt silences nothing', () => {
  const run = makeRun([user('I paid for breakfast.'), lookUp, agent('Shall I?'), cancel], {
    policy: 'You are a helpful assistant.',
  });
  expect(reportsOf(missingStateCorrection, run)).toHaveLength(1);
});

test('a call that is only guessed to be an edit makes no error', () => {
  const run = makeRun([user('I am a gold member.'), lookUp, agent('Shall I?'), cancel]);
  expect(reportsOf(missingStateCorrection, run)).toMatchObject([{ severity: 'warning' }]);
});
