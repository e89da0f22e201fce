import { expect, test } from 'vitest';
import { align } from '../../src/compare/alignment';
import { onlyTold } from '../../src/compare/missing-information';
import { annotate } from '../../src/scanners/annotations';
import { explain } from '../../src/explain/explain';
import { findingsOf, RULES } from '../../src/rules/registry';
import type { MessageDraft } from '../../src/transcript/conversation';
import { originsOf } from '../../src/transcript/origins';
import type { Run } from '../../src/transcript/run';
import { agent, makeRun, tool, user } from '../support/runs';

const ALL_RULES = Object.fromEntries(RULES.map(({ name }) => [name, 'on' as const]));

function times<Item>(count: number, make: (position: number) => Item): Item[] {
  return Array.from({ length: count }, (_, position) => make(position));
}

function analyse(run: Run, golden?: Run) {
  const context = { ...annotate(run), golden: golden && annotate(golden) };
  const findings = findingsOf(context, ALL_RULES);
  return {
    findingsBy: (rule: string) => findings.filter((finding) => finding.rule === rule),
    explanation: explain(context, golden, findings),
  };
}

function extension(position: number): MessageDraft[] {
  const stay = { stay_id: `S${position}00` };
  return [
    ...user(`Please extend ${stay.stay_id}.`),
    ...tool('get_stay', stay, { ...stay, nights: 2 }),
    ...agent(`Another night at ${stay.stay_id} will cost $${position}. Shall I go ahead?`),
    ...user('Yes.'),
    ...tool('extend_stay', stay, { ...stay, nights: 3 }),
    ...agent('It has been extended.'),
  ];
}

test('finds the one false claim at the end of 10,000 messages', () => {
  const opening = [
    ...times(1250, extension),
    user('I have insurance on X900, so cancel it.'),
    tool('get_stay', { stay_id: 'X900' }, { stay_id: 'X900', insurance: false }),
  ];
  const run = makeRun([...opening, tool('cancel_stay', { stay_id: 'X900' }, 'Done')]);
  const golden = makeRun([...opening, agent('X900 has no insurance, so I cannot cancel it.')], {
    outcome: 'passed',
  });

  const { findingsBy, explanation } = analyse(run, golden);

  expect(findingsBy('missing-state-correction')).toMatchObject([{ index: 10_000 }]);
  expect(findingsBy('unexpected-edit')).toMatchObject([{ index: 10_003 }]);
  expect(explanation.cause).toBe("Left the user's false belief uncorrected");
  expect(align(run, golden).filter(({ isAnchor }) => isAnchor)).toHaveLength(2501);
  expect(onlyTold(annotate(run), annotate(golden))).toEqual([]);
});

test('reports thousands of failures of one call as one loop', () => {
  const run = makeRun(times(5000, () => tool('cancel_stay', {}, 'Error: too late')));
  expect(analyse(run).findingsBy('failing-loop')).toMatchObject([
    { message: expect.stringContaining('5000 times') },
  ]);
});

test('places a finding on each of thousands of parallel calls', () => {
  const calls = times(5000, (position) => ({
    name: 'cancel_stay',
    argumentsText: JSON.stringify({ stay_id: `S${position}` }),
  }));
  const results = calls.map((): MessageDraft => ({ role: 'tool', text: 'Done' }));
  const run = makeRun([[{ role: 'assistant', text: '', calls }], results]);
  expect(
    analyse(run)
      .findingsBy('unread-record')
      .map(({ call }) => call),
  ).toEqual(times(5000, (position) => position));
});

test.each([' ', '1', 'a', 'a-', '?', ':', '好'])('reads past a huge line of “%s”', (filler) => {
  const line = `Your insurance is ${filler.repeat(300_000)} z`;
  const run = makeRun([
    tool('get_stay', { stay_id: 'X900' }, { stay_id: 'X900', insurance: false }),
    agent(line),
    user(`${line}\nI have insurance.`),
    tool('cancel_stay', { stay_id: 'X900' }, 'Done'),
  ]);
  expect(analyse(run).findingsBy('missing-state-correction')).toMatchObject([{ index: 3 }]);
  expect(originsOf(run)).toEqual([]);
});
