import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod/v4';
import { judgeProbe } from '../../src/scanners/judge-probe';
import { EARLIER_BELIEFS, EARLIER_EXPLANATIONS } from '../../src/scanners/review/earlier-reviews';
import { resultsOfScanner } from '../../src/scanners/stored-results';
import { readConfig } from '../../src/analysis/read-config';
import { OpenLog } from '../../src/analysis/open-log';
import { REWRITES } from '../../src/reroll/stored-rewrites';
import { ROLLOUTS } from '../../src/reroll/stored-rollouts';
import { USER_FACTS, USER_LABELS } from '../../src/store/user-labels';
import { Store } from '../../src/store/store';
import { saveFile } from '../support/runs';

const collection = { name: 'notes', schema: z.string() };

test('a damaged or newer file is named, and costs no other', async () => {
  const store = new Store(saveFile('[]'));
  await store.write(collection, 'run', 'a', 'kept');
  writeFileSync(join(store.folder, 'notes/run/b.json'), '{"version": 1, "val');
  writeFileSync(join(store.folder, 'notes/run/c.json'), '{"version": 99, "value": "x"}');
  expect(store.read(collection, 'run')).toEqual({
    values: ['kept'],
    problems: [
      expect.stringMatching(/b\.json .* not valid JSON/),
      expect.stringMatching(/c\.json .* newer Untold/),
    ],
  });
});

test('a folder that cannot be written says what to do', async () => {
  const store = new Store(saveFile('[]'));
  writeFileSync(store.folder, 'a file in the way');
  await expect(store.write(collection, 'run', 'a', 'lost')).rejects.toThrow(
    'copy the log to a folder that you can write to',
  );
});

// The fixture is a folder as format version 1 wrote it, and is never written again.
test('what version 1 stored is found beside its runs, whole', async () => {
  const files = JSON.parse(readFileSync('test/fixtures/stored-v1.json', 'utf8'));
  const root = dirname(saveFile(''));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), JSON.stringify(content));
  }
  const log = await OpenLog.open(join(root, 'log.json'), readConfig(undefined));
  const collections = [
    resultsOfScanner(judgeProbe),
    EARLIER_BELIEFS,
    EARLIER_EXPLANATIONS,
    REWRITES,
    ROLLOUTS,
    USER_FACTS,
    USER_LABELS,
  ];
  const found = collections.flatMap((each) =>
    [0, 1].flatMap((run) => log.stored(each, run).values),
  );
  log.close();
  const stored = Object.values<{ value?: unknown }>(files).flatMap(({ value }) => value ?? []);
  expect(found).toHaveLength(stored.length);
  expect(found).toEqual(expect.arrayContaining(stored));
});
