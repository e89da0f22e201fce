import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod/v4';
import { describeStoreProblems, listRollouts } from '../../src/api';
import { judgeProbe } from '../../src/scanners/judge-probe';
import { EARLIER_BELIEFS, EARLIER_EXPLANATIONS } from '../../src/scanners/review/earlier-reviews';
import { resultsOfScanner } from '../../src/scanners/stored-results';
import { readConfig } from '../../src/analysis/read-config';
import { OpenLog } from '../../src/analysis/open-log';
import { REWRITES } from '../../src/reroll/stored-rewrites';
import { ROLLOUTS } from '../../src/reroll/stored-rollouts';
import { USER_FACTS, USER_LABELS } from '../../src/store/user-labels';
import { Store } from '../../src/store/store';
import { readLog, saveFile } from '../support/runs';
import { experiment, JUDGED, open } from '../support/stored';
import { tillModel } from '../support/till';
import { useModel } from '../support/use-model';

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

/** Each fixture is a folder as Untold 0.1 wrote it, and is never written again. */
function unpack(fixture: string) {
  const files = JSON.parse(readFileSync(`test/fixtures/${fixture}.json`, 'utf8'));
  const root = dirname(saveFile(''));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), JSON.stringify(content));
  }
  return { files, root };
}

test.each(['as it was left', 'renamed', 'opened, then reordered'])(
  'what version 1 stored is found whole: %s',
  async (change) => {
    const { files, root } = unpack('stored-v1');
    const path = join(root, change === 'renamed' ? 'renamed.json' : 'log.json');
    renameSync(join(root, 'log.json'), path);
    if (change !== 'as it was left') await open(path);
    if (change === 'opened, then reordered') {
      files['log.json'].simulations.reverse();
      writeFileSync(path, JSON.stringify(files['log.json']));
    }
    const log = await OpenLog.open(path, readConfig(undefined));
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
    expect(found).toEqual(
      expect.arrayContaining(stored.map((each) => expect.objectContaining(each))),
    );
  },
);

test('what version 1 stored still counts, is not paid for again, and outlasts a change to the log', async () => {
  const { model, server } = await useModel(tillModel);
  const { files, root } = unpack('stored-v1-experiment');
  const log = join(root, 'log.json');
  const ref = { log, run: 0 };
  await open(log);
  files['log.json'][0].traj.push({ role: 'assistant', content: 'Goodbye.' });
  writeFileSync(log, JSON.stringify(files['log.json']));

  const service = await open(log);
  expect((await service.run(ref)).brief).toBe('Pay what is due.');
  expect((await service.analyse(ref, JUDGED)).dismissed).toMatchObject([
    { rule: 'unexpected-edit' },
  ]);
  expect(await listRollouts(service, [log])).toHaveLength(2);
  await experiment(service, log, model, 2);
  expect(server.requests).toEqual([]);
  const trials = Object.keys(files).find((name) => name.endsWith('baseline.traj.json'))!;
  expect((await readLog(join(root, trials))).runs).toHaveLength(2);
  expect(describeStoreProblems((await service.info(log)).storeProblems)).toEqual([]);
});
