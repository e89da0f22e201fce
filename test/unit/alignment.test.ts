import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from '../../src/compare/alignment';
import { assessGolden } from '../../src/compare/golden';
import { annotate } from '../../src/scanners/annotations';
import { agent, makeRun, tool, user } from '../support/runs';
import { cancel, lookUp, policy } from '../support/stays';

const read = (id: string) => tool('get_stay', { stay_id: id }, {});
const anchors = (left, right) =>
  align(makeRun(left), makeRun(right))
    .filter(({ isAnchor }) => isAnchor)
    .map((block) => [block.left.start, block.right.start]);

test('runs meet on their records, whatever the talk and the order within a batch', () => {
  const left = [
    user('Hi'),
    read('a'),
    read('b'),
    agent('So?'),
    user('Go'),
    tool('cancel_stay', { stay_id: 'a' }, ''),
  ];
  const right = [
    user('Hi'),
    agent('Id?'),
    user('Here'),
    read('c'),
    agent('No'),
    user('Or'),
    read('b'),
    read('a'),
    agent('So?'),
    tool('cancel_stay', { stay_id: 'b' }, ''),
  ];
  expect(anchors(left, right)).toEqual([
    [1, 7],
    [7, 12],
  ]);
});

test('the blocks cover both runs in order, and a run meets itself at every batch', () => {
  const turns = fc.array(
    fc.constantFrom(user('Hi'), agent('Yes'), read('a'), read('b'), read('c'), cancel),
  );
  fc.assert(
    fc.property(turns, turns, (left, right) => {
      const blocks = align(makeRun(left), makeRun(right));
      for (const [side, run] of [
        ['left', left],
        ['right', right],
      ] as const) {
        const covered = blocks.flatMap((block) =>
          run
            .flat()
            .map((_, index) => index)
            .slice(block[side].start, block[side].end),
        );
        expect(covered).toEqual(run.flat().map((_, index) => index));
      }
      for (const block of align(makeRun(left), makeRun(left)))
        expect(block.left).toEqual(block.right);
    }),
  );
});

test('a golden run that corrects its user outranks one that does not, and accidents come last', () => {
  const claim = user('I am a gold member.');
  const failed = makeRun([claim, lookUp, cancel], { policy });
  const [corrects, silent, idle, rejected] = [
    [claim, lookUp, agent('Your membership is basic.')],
    [claim, lookUp, agent('No.')],
    [claim, agent('No.')],
    [claim, lookUp, tool('cancel_stay', {}, 'Error: no')],
  ].map((turns) => assessGolden(annotate(makeRun(turns, { policy })), failed));
  expect(corrects.score).toBeGreaterThan(silent.score);
  expect(silent.score).toBeGreaterThan(Math.max(idle.score, rejected.score));
  expect([corrects, idle, rejected].map(({ warning }) => warning)).toEqual([
    undefined,
    expect.stringContaining('doing nothing'),
    expect.stringContaining('rejected'),
  ]);
});
