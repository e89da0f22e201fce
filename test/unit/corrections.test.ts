import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { goldenMarks, isLikelyFailedTrial } from '../../src/analysis/golden-marks';
import type { RunEntry } from '../../src/analysis/summaries/log-summary';
import { suggestedKind } from '../../src/analysis/summaries/tools';
import { withUserDiagnosis } from '../../src/analysis/user-labels';
import type { Explanation } from '../../src/explain/explanation';
import { runTitle } from '../../src/transcript/run';
import { positionBeforePrintable, printable } from '../../src/transcript/text';
import { untold } from '../support/cli';
import { copyOfExample } from '../support/example';

describe('a corrected diagnosis', () => {
  const found: Explanation = {
    cause: 'Broke a rule',
    headline: 'Refunded without asking',
    fault: 'agent',
    fix: { target: 'prompt', change: 'Ask first.' },
    suspects: [],
    injectAt: [],
    source: 'judge',
  };

  test('drops the headline and the fix that argued for the old one', () => {
    expect(withUserDiagnosis(found, [{ kind: 'cause', value: 'Stale data' }])).toMatchObject({
      headline: 'Stale data',
      fix: undefined,
      beforeCorrection: { headline: 'Refunded without asking' },
    });
    expect(withUserDiagnosis(found, [{ kind: 'fault', value: 'task' }])).toMatchObject({
      headline: 'The task or its grade is wrong',
      fix: undefined,
    });
  });

  test('keeps a headline that the user does not contradict', () => {
    const labels = [{ kind: 'fault', value: 'agent' }] as const;
    expect(withUserDiagnosis(found, labels)).toEqual(found);
    expect(withUserDiagnosis({ ...found, fault: 'unknown' }, labels).headline).toBe(found.headline);
  });
});

describe('marking a golden run', () => {
  const run = (position: number, outcome: RunEntry['outcome'], task?: string) => ({
    ref: { log: 'log', run: position },
    entry: { position, outcome, task, toolCalls: 0, opening: 'Hello' },
  });

  test('suggests no crashed trial as a failure', () => {
    const outcomes = ['failed', 'ungraded', 'crashed', 'passed'] as const;
    const suggested = outcomes.filter((outcome) =>
      isLikelyFailedTrial(run(1, outcome, 'a').entry, run(0, 'ungraded', 'a').entry),
    );
    expect(suggested).toEqual(['failed', 'ungraded']);
  });

  test("leaves the log's own task and grades alone", () => {
    expect(goldenMarks(run(0, 'ungraded', 'a'), [run(1, 'failed', 'a')], 'a')).toEqual([
      [
        { log: 'log', run: 0 },
        { kind: 'outcome', value: 'passed' },
      ],
    ]);
    expect(goldenMarks(run(0, 'ungraded'), [run(1, 'ungraded')], 'a')).toHaveLength(4);
  });

  test('leaves each run its own name', () => {
    const marked = { task: 'a', isTaskNamedByUser: true };
    expect(runTitle({ ...marked, position: 0 })).toBe('Run 0 · task a');
    expect(runTitle({ ...marked, position: 1, id: 'chat-7' })).toBe('chat-7 · task a');
  });

  test('shows beside the pass rate, until it is taken back', async () => {
    const log = copyOfExample();
    await untold(['mark', log, '--run', '0', '--outcome', 'passed']);
    expect((await untold(['summary', log])).stdout).toContain('1 outcome marked by you');
    await untold(['mark', log, '--run', '0', '--outcome', '']);
    expect((await untold(['summary', log, '--json'])).rows).toMatchObject([{ marked: 0 }]);
  });
});

test('`other` is offered for saving only where a review said so', () => {
  const tool = { name: 'zap', kind: 'other' as const, kinds: [], runs: 1 };
  expect(suggestedKind({ ...tool, source: 'guess' })).toBeUndefined();
  expect(suggestedKind({ ...tool, source: 'review' })).toBe('other');
});

test('each character on screen is traced to its place in the text', () => {
  const pieces = fc.array(fc.constantFrom('a', 'b', ' ', '\r', '\0', '\x1b[31m', '\x1b'));
  fc.assert(
    fc.property(pieces, (parts) => {
      const text = parts.join('');
      const shown = printable(text).split('');
      const places = shown.map((_, position) => positionBeforePrintable(text, position));
      expect(places.map((place) => text[place])).toEqual(shown);
      expect(places).toEqual([...new Set(places)].sort((a, b) => a - b));
    }),
  );
});
