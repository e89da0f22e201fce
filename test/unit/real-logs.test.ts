import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { entryOf, summaryOf } from '../../src/analysis/summaries/log-summary';
import { untold } from '../support/cli';
import { readLog } from '../support/runs';
import { AIRLINE, hasShared, SHARED } from '../support/shared';

// The manifest counts this trace's three tool spans. The model also calls final_result, which has none.
const RECOUNTED = { 'langfuse/pydantic-ai-tools.json': '4' };

describe.skipIf(!hasShared)('public benchmark logs', () => {
  const manifests = hasShared ? ['MANIFEST.tsv', 'MORE.tsv'] : [];
  const rows = manifests
    .flatMap((name) =>
      readFileSync(join(SHARED, 'logs', name), 'utf8')
        .split('\n')
        .slice(1),
    )
    .map((line) => line.split('\t').slice(0, 4));

  test.each(rows.filter(([file]) => file))(
    '%s has the counts of the manifest',
    async (file, runs, passed, toolCalls) => {
      const log = await readLog(join(SHARED, 'logs', file));
      const stated = Object.entries({
        runs,
        passed,
        toolCalls: RECOUNTED[file] ?? toolCalls,
      }).filter(([, count]) => count !== '');
      expect(log.damage).toEqual([]);
      expect(summaryOf(log.runs.map((run) => entryOf(run.position, run)))).toMatchObject(
        Object.fromEntries(stated.map(([name, count]) => [name, Number(count)])),
      );
    },
  );

  test('the airline log gives the published pass^k', async () => {
    expect((await untold(['summary', AIRLINE])).stdout).toContain(
      'pass^1 0.420  pass^2 0.273  pass^3 0.220  pass^4 0.200',
    );
  });

  test('uncorrected claims in the airline log are flagged, and corrected ones are not', async () => {
    const { rows: findings } = await untold(['check', AIRLINE, '--json']);
    const flagged = findings
      .filter(({ rule }) => rule === 'missing-state-correction')
      .map(({ run }) => run);
    expect(flagged).toEqual(expect.arrayContaining([40, 140, 190, 41]));
    expect(flagged.filter((run) => [90, 95].includes(run))).toEqual([]);
  });
});

test.skipIf(!hasShared)('all 116 airline failures get a headline and a suspect', async () => {
  const { rows } = await untold(['explain', AIRLINE, '--json']);
  expect(
    rows.filter(({ cause, suspects }) => cause !== 'No cause found' && suspects.length > 0),
  ).toHaveLength(116);
});
