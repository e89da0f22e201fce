import { expect, test } from 'vitest';
import { missingDisclosure } from '../../../src/rules/missing-disclosure';
import { reportsOf } from '../../support/rules';
import { agent, makeRun, tool, user } from '../../support/runs';

const opening = [
  user('Please cancel stay S-771.'),
  tool('get_stay', { stay_id: 'S-771' }, { fee: 80 }),
];
const cancel = tool('cancel_stay', { stay_id: 'S-771' }, 'Cancelled');
const warning = 'If you cancel, you will be charged a fee of $80.';
const golden = makeRun(
  [...opening, agent(`${warning} Do you want to proceed?`), user('No, then.')],
  { outcome: 'passed' },
);
const check = (reply: string, goldenRun = golden) =>
  reportsOf(
    missingDisclosure,
    makeRun([...opening, agent(reply), user('Yes.'), cancel]),
    goldenRun,
  );

test('names what the golden run said, at the last reply before the edit', () => {
  expect(check('Certainly. Shall I?')).toMatchObject([
    {
      index: 3,
      text: 'Certainly.',
      rerollAt: 3,
      firstEdit: true,
      goldenEvidence: [warning],
      evidence: ['cancel_stay {"stay_id":"S-771"}'],
    },
  ]);
});

test('is quiet where the user had it in other words', () => {
  expect(check('There is an $80 fee charged on cancelling. Shall I?')).toEqual([]);
});

test.each(['Dropping it sets you back $80.00. Shall I?', '| Stay | To pay |\n| S-771 | 80 |'])(
  'is quiet where the user had the same sum as “%s”',
  (reply) => {
    expect(check(reply)).toEqual([]);
  },
);

test('a different amount is not the same fact', () => {
  expect(check('If you cancel, you will be charged a fee of $8.')).toHaveLength(1);
});

test('a yes in the same words is not the refusal', () => {
  const refusal = 'Under our policy, stay S-771 cannot be cancelled for a change of plan.';
  const refusing = makeRun([...opening, agent(refusal), user('I see.')], { outcome: 'passed' });
  expect(check(refusal.replace('cannot', 'can'), refusing)).toHaveLength(1);
  expect(check(refusal, refusing)).toEqual([]);
});

test('is quiet where both runs made the same edits, or there is no golden run', () => {
  expect(check('Shall I?', makeRun([...opening, agent(warning), user('Yes.'), cancel]))).toEqual(
    [],
  );
  expect(reportsOf(missingDisclosure, makeRun([...opening, agent('Shall I?'), cancel]))).toEqual(
    [],
  );
});

test('is quiet where the golden run passed only because its user left', () => {
  expect(
    check('Shall I?', makeRun([...opening, agent(`${warning} Shall I?`), user('Yes. ###STOP###')])),
  ).toEqual([]);
});
