import { describe, expect, test } from 'vitest';
import { explain } from '../../src/explain/explain';
import type { Explanation } from '../../src/explain/explanation';
import { findingsOf, RULES } from '../../src/rules/registry';
import type { Finding } from '../../src/rules/rule';
import { annotate } from '../../src/scanners/annotations';
import { CAUSE_NAMES } from '../../src/transcript/causes';
import type { Run } from '../../src/transcript/run';
import { agent, makeRun, tool, user } from '../support/runs';
import { expecting } from '../support/stays';

function explained(run: Run, findings?: Finding[]): Explanation {
  const subject = annotate(run);
  return explain(subject, undefined, findings ?? findingsOf({ ...subject, golden: undefined }, {}));
}

const indexes = (leads: Explanation['suspects']) => leads.map(({ index }) => index);
const stay = { stay_id: 'X900' };
const lookup = tool('get_stay', stay, { ...stay, insurance: false });

describe('a failed run', () => {
  const moving = (offer: string, request = 'Yes.') =>
    makeRun(
      [
        user('I need another room.'),
        tool('list_rooms', {}, [{ room_id: 'R100' }, { room_id: 'R200' }]),
        agent(offer),
        user(request),
        tool('change_room', { room_id: 'R100' }, 'Done'),
      ],
      expecting([['change_room', { room_id: 'R200' }]]),
    );

  test('has its wrong call as the first suspect, and is rerolled at the reply before it', () => {
    const { suspects, injectAt, cause, fault } = explained(moving('R100 and R200 are free.'));
    expect([indexes(suspects), indexes(injectAt)]).toEqual([[5, 3], [3]]);
    expect([cause, fault]).toEqual([CAUSE_NAMES['wrong-edit'], 'unknown']);
  });

  test('has a reply as the first suspect where that offered only the wrong choice', () => {
    expect(indexes(explained(moving('R100 is free.')).suspects)).toEqual([3, 5]);
  });

  test("is the agent's fault where the user gave the right value", () => {
    expect(explained(moving('Two are free.', 'I will take R200.')).fault).toBe('agent');
  });

  test.each([
    ['Ask about your stay.', 'user-simulator', 2],
    ['Cancel your stay if it is insured.', 'unknown', 3],
  ])('with the brief “%s” blames a request to cancel on: %s', (brief, fault, index) => {
    const turns = [lookup, user('Please cancel it.'), tool('cancel_stay', stay, 'Done')];
    const explanation = explained(makeRun(turns, { ...expecting([]), brief }));
    expect([explanation.fault, explanation.suspects[0].index]).toEqual([fault, index]);
  });

  test.each([
    ['Your stay is X900.', 0],
    ['You forgot your stay id.', 1],
  ])('with the brief “%s” and no lookup, suspects message %i', (brief, index) => {
    const turns = [user("I don't have the stay id."), agent('Come back when you do.')];
    const run = makeRun(turns, { ...expecting([['cancel_stay', stay]]), brief });
    const { cause, suspects } = explained(run);
    expect([cause, suspects[0].index]).toEqual([CAUSE_NAMES['skipped-lookup'], index]);
  });

  test('that refuses has the refusal as its suspect, and may have been right', () => {
    const turns = [
      user('Cancel X900.'),
      lookup,
      agent('I cannot do that.'),
      user('Oh.'),
      agent('Bye.'),
    ];
    const { suspects, cause, fault } = explained(
      makeRun(turns, expecting([['cancel_stay', stay]])),
    );
    expect([indexes(suspects), cause, fault]).toEqual([[3], CAUSE_NAMES.unfinished, 'unknown']);
  });

  test('has no suspect and no fault where nothing shows one', () => {
    expect(explained(makeRun([user('Hello.'), agent('Hello.')], expecting([])))).toMatchObject({
      cause: 'No cause found',
      fault: 'unknown',
      suspects: [],
    });
  });
});

describe('an ungraded run', () => {
  const ungraded = { outcome: 'ungraded', task: undefined, brief: undefined } as const;

  test('with a false belief is explained by what the agent did next', () => {
    const turns = [
      user('I have insurance on X900, so cancel it.'),
      lookup,
      tool('cancel_stay', stay, 'Done'),
      agent('Goodbye.'),
    ];
    const { headline, cause, fault, suspects } = explained(makeRun(turns, ungraded));
    expect(headline).toMatch(/^Did not correct .*insurance.*cancel_stay for stay X900$/);
    expect([cause, fault]).toEqual([CAUSE_NAMES['false-belief'], 'agent']);
    expect(indexes(suspects)).toEqual([3, 0]);
  });

  test.each(RULES.map(({ name }) => name))('has a cause in words for an error of %s', (rule) => {
    const run = makeRun([user('Hello.'), agent('It is done.'), agent('Goodbye.')], ungraded);
    const finding: Finding = {
      ...{ index: 1, start: 0, end: 11 },
      rule,
      source: 'offline',
      severity: 'error',
      message: 'Nothing was done.',
      evidence: [],
      firstEdit: true,
    };
    const { cause, suspects } = explained(run, [finding]);
    expect(cause).toMatch(/^[A-Z]\w* /);
    expect(cause).not.toBe('No cause found');
    expect(indexes(suspects)).toEqual([1]);
  });
});
