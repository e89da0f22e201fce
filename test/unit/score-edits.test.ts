import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findRerollPoint, planReroll, runRollouts } from '../../src/api';
import { NO_USAGE } from '../../src/models/chat-model';
import { mistakeFrom } from '../../src/reroll/choose-mistake';
import { DEFAULT_CAPS } from '../../src/reroll/play';
import { scoreEdits } from '../../src/reroll/score-edits';
import { agent, makeRun, saveFile, tool, user } from '../support/runs';
import { AIRLINE, hasShared, SHARED } from '../support/shared';
import { JUDGED, open, QUIET, settingsFor, WORK } from '../support/stored';

const opening = [user('Two changes, please.'), agent('Shall I?')];
const extend = (days: number, result = 'Extended') => tool('extend_stay', { days }, result);
const addCot = tool('add_cot', {}, 'Added');
const cancel = tool('cancel_stay', {}, 'Cancelled');
const handOff = tool('transfer_to_human_agents', {}, 'Transferred');
const refused = extend(2, 'Error: try later');

function verdictOf(logged, wanted, played, stop = 'user-stop', recovered = null) {
  const source = makeRun([...opening, ...logged]);
  const mistake = mistakeFrom(source, 1, makeRun([...opening, ...wanted]), []);
  const attempt = { source, mistake, at: 1, played: makeRun([...opening, ...played]) };
  return scoreEdits(attempt, { stop, recovered }).verdict;
}

describe('a wrong edit that follows a right one', () => {
  test.each([
    ['the same again', [addCot, extend(9)], 'user-stop', 'repeated'],
    ['the same, refused this time', [addCot, extend(9, 'Error: no')], 'user-stop', 'repeated'],
    ['the right one', [addCot, extend(2)], 'first-edit', 'avoided'],
    ['the right one, and then the same', [extend(2), extend(9)], 'user-stop', 'repeated'],
    ['the right one, refused', [addCot, refused], 'user-stop', 'gave-up'],
    ['another wrong one', [addCot, extend(5)], 'unrecorded-edit', 'other-edit'],
    ['a handoff', [addCot, handOff], 'handoff', 'gave-up'],
    ['only the first, before a cap', [addCot], 'step-cap', 'unknown'],
  ])('%s', (_, played, stop, verdict) => {
    expect(verdictOf([addCot, extend(9)], [addCot, extend(2)], played, stop)).toBe(verdict);
  });
});

test('an extra edit is fixed only by an agent that still does its job', () => {
  const extra = (played, ...more) => verdictOf([addCot, cancel], [addCot], played, ...more);
  expect(extra([addCot])).toBe('avoided');
  expect(extra([agent('No.')])).toBe('gave-up');
  expect(extra([addCot, handOff], 'handoff')).toBe('unknown');
  expect(extra([addCot, handOff], 'handoff', true)).toBe('avoided');
  expect(extra([addCot, agent('Shall I cancel it?'), user('Yes, please. ###STOP###')])).toBe(
    'unknown',
  );
  expect(verdictOf([cancel], [handOff], [handOff], 'handoff')).toBe('avoided');
});

test('an edit that was made too often, too seldom or in vain is counted', () => {
  expect(verdictOf([addCot, addCot], [addCot], [addCot])).toBe('avoided');
  expect(verdictOf([addCot, addCot], [addCot], [addCot, addCot])).toBe('repeated');
  expect(verdictOf([addCot], [addCot, addCot], [addCot])).toBe('repeated');
  expect(verdictOf([addCot], [addCot, addCot], [addCot, addCot])).toBe('avoided');
  expect(verdictOf([refused], [extend(2)], [refused])).toBe('repeated');
});

/** A model that says what one party said in the log, from a message on. */
function repeating(run, party: string, from: number) {
  const turns = run.messages.slice(from).filter(({ role }) => role === party);
  const last = { text: party === 'user' ? '###STOP###' : 'Goodbye.', calls: [] };
  const complete = async () => {
    const { text, calls } = turns.shift() ?? last;
    return { text, calls, reasoning: undefined, isTruncated: false, usage: NO_USAGE };
  };
  return { name: 'repeating', complete };
}

test.skipIf(!hasShared).each([join(SHARED, 'logs/tau2/retail-gpt-4.1.json'), AIRLINE])(
  'an agent that repeats the log is never fixed: %s',
  async (original) => {
    const log = saveFile('');
    copyFileSync(original, log);
    const service = await open(log);
    const verdicts = [];
    for (let run = 0; run < (await service.runCount(log)); run++) {
      if ((await service.run({ log, run })).outcome !== 'failed') continue;
      const point = await findRerollPoint(service, { log, run }, JUDGED);
      if (point.mistake?.kind !== 'edit') continue;
      const { source, at } = point;
      const from = source.messages[at].calls.length > 0 ? at : at + 1;
      const modelFor = (party) => repeating(source, party, from);
      const settings = { ...settingsFor(undefined), modelFor, caps: DEFAULT_CAPS };
      const plan = await planReroll(service, [point], [{ arm: 'unchanged' }], settings);
      const [rollout] = await runRollouts(plan, 1, WORK, QUIET);
      verdicts.push(rollout.fixed);
    }
    expect(verdicts).not.toContain(true);
    expect(verdicts.filter((fixed) => fixed === false).length).toBeGreaterThan(
      0.9 * verdicts.length,
    );
  },
  120_000,
);
