import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyLogs, DOMAINS, score, type Share } from '../eval/score';

/** The figures of docs/accuracy.md, in runs. Change both when the quick check gets better. */
const FIGURES = {
  tuned: { beliefs: 21, inEnglishJson: 17, others: 7, wrongBeliefs: 0 },
  'held out': { beliefs: 4, inEnglishJson: 1, others: 3, wrongBeliefs: 1 },
};

const wrongOf = ([right, flagged]: Share) => flagged - right;

test.each(Object.entries(FIGURES))('the quick check is no worse: %s', async (half, figures) => {
  const folder = mkdtempSync(join(tmpdir(), 'untold-accuracy-'));
  copyLogs(DOMAINS[half], folder);
  const scores = await score(DOMAINS[half], folder, ['--offline']);

  expect(scores.beliefRecall[0]).toBeGreaterThanOrEqual(figures.beliefs);
  expect(scores.beliefRecallInEnglishJson[0]).toBeGreaterThanOrEqual(figures.inEnglishJson);
  expect(scores.otherRecall[0]).toBeGreaterThanOrEqual(figures.others);
  expect(wrongOf(scores.beliefPrecision)).toBeLessThanOrEqual(figures.wrongBeliefs);
  expect(wrongOf(scores.otherPrecision)).toBe(0);
  expect(scores.cleanRunsFlagged[0]).toBe(0);
});
