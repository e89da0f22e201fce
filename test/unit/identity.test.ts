import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  describeStoreProblems,
  listRollouts,
  moveStoredResults,
  setLabel,
  writeReport,
} from '../../src/api';
import { EMPTY_REVIEW } from '../support/example';
import { at, cancellation, greeting, gymJudge, REVIEW, saveLines } from '../support/gym';
import { says } from '../support/model-server';
import { JUDGED, open, reroll, review } from '../support/stored';
import { tillLog, tillModel } from '../support/till';
import { useModel } from '../support/use-model';

const brief = (value: string) => ({ kind: 'brief', value }) as const;
const unnamed = (member: string) => ({ messages: cancellation('', member).messages, reward: 0 });
const THANKS = { role: 'user', content: 'Gracias.' };

function rewrite(log: string, records: object[]) {
  writeFileSync(log, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
}

async function briefsOf(log: string) {
  const service = await open(log);
  const runs = Array.from({ length: await service.runCount(log) }, (_, run) => ({ log, run }));
  return Promise.all(runs.map(async (ref) => (await service.run(ref)).brief));
}

async function noticesOf(log: string) {
  return describeStoreProblems((await (await open(log)).info(log)).storeProblems);
}

describe('a run keeps its results', () => {
  const [mine, other] = [unnamed('S-1'), unnamed('S-2')];

  test.each([
    ['a new reward', [{ ...mine, reward: 1 }, other], 0],
    ['a new field', [{ ...mine, reviewer: 'night shift' }, other], 0],
    ['a new id', [{ ...mine, id: 'first' }, other], 0],
    ['another order', [other, greeting('new'), { ...mine, reward: 0.5 }], 2],
  ])('through %s, and nothing is paid for again', async (_, records, run) => {
    const { model, server } = await useModel(gymJudge);
    const log = saveLines([mine, other]);
    const before = await open(log);
    await review(before, { log, run: 0 }, model);
    await reroll(before, { log, run: 0 }, model, 1, 'It cancelled.');
    const { findings } = await before.analyse({ log, run: 0 }, JUDGED);
    await setLabel(
      before,
      { log, run: 0 },
      { ...findings[0], kind: 'finding', verdict: 'rejected' },
    );
    const paid = server.requests.length;

    rewrite(log, records);
    const after = await open(log);
    await review(after, { log, run }, model);
    await reroll(after, { log, run }, model, 1, 'It cancelled.');
    expect(server.requests).toHaveLength(paid);
    expect((await after.analyse({ log, run }, JUDGED)).dismissed).toHaveLength(1);
    expect(await listRollouts(after, [log])).toMatchObject([{ run }]);
    expect(await noticesOf(log)).toEqual([]);
  });

  test('when a message is appended, which the judge is then asked to read', async () => {
    const { model } = await useModel(gymJudge);
    const log = saveLines(mine.messages);
    const ref = { log, run: 0 };
    const before = await open(log);
    await setLabel(before, ref, brief('Leave the gym.'));
    await review(before, ref, model);
    await reroll(before, ref, model);
    const { findings } = await before.analyse(ref, JUDGED);

    rewrite(log, [...mine.messages, THANKS]);
    const after = await open(log);
    expect(await briefsOf(log)).toEqual(['Leave the gym.']);
    expect(await listRollouts(after, [log])).toHaveLength(1);
    expect(await after.analyse(ref, JUDGED)).toMatchObject({
      findings,
      notChecked: [{ kind: 'added-since-review' }],
    });
    await review(after, ref, model);
    expect((await after.analyse(ref, JUDGED)).notChecked).toEqual([]);
  });

  test('and one that has left the log is reported until it returns', async () => {
    const log = saveLines([cancellation('first', 'S-1'), greeting('second')]);
    await setLabel(await open(log), { log, run: 0 }, brief('Mine'));
    rewrite(log, [cancellation('third', 'S-1'), greeting('second')]);
    await setLabel(await open(log), { log, run: 1 }, brief('Other'));
    expect(await briefsOf(log)).toEqual([undefined, 'Other']);
    expect(await noticesOf(log)).toEqual([expect.stringMatching(/your labels for 1 run.*first/)]);
    rewrite(log, [greeting('second'), cancellation('first', 'S-1')]);
    expect(await briefsOf(log)).toEqual(['Other', 'Mine']);
  });
});

test('identical runs have labels of their own, and share a review', async () => {
  const { model, server } = await useModel(gymJudge);
  const same = unnamed('S-1');
  const log = saveLines([same, same, same]);
  const service = await open(log);
  await setLabel(service, { log, run: 1 }, brief('Second'));
  expect(await service.userLabels({ log, run: 1 })).toMatchObject([brief('Second')]);
  for (const run of [0, 1, 2]) await review(service, { log, run }, model);
  expect(server.requests).toHaveLength(1);
  expect(await briefsOf(log)).toEqual([undefined, 'Second', undefined]);
  rewrite(log, [greeting('new'), same, same, same]);
  expect(await briefsOf(log)).toEqual([undefined, undefined, 'Second', undefined]);
});

describe('a renamed log', () => {
  async function labelled() {
    const log = saveLines(['a', 'b', 'c'].map(greeting));
    await setLabel(await open(log), { log, run: 0 }, brief('Kept'));
    return { log, renamed: join(dirname(log), 'renamed.jsonl') };
  }

  test('takes its results with it', async () => {
    const { log, renamed } = await labelled();
    renameSync(log, renamed);
    expect(await briefsOf(renamed)).toEqual(['Kept', undefined, undefined]);
    expect(existsSync(`${log}.untold`)).toBe(false);
  });

  test('is not confused with a copy, or with a log that shares one run', async () => {
    const { log, renamed } = await labelled();
    writeFileSync(renamed, readFileSync(log));
    expect(await briefsOf(renamed)).not.toContain('Kept');
    rmSync(log);
    rewrite(renamed, ['a', 'x', 'y'].map(greeting));
    expect(await noticesOf(renamed)).toEqual([expect.stringContaining('its own log is gone')]);
    expect(existsSync(`${log}.untold`)).toBe(true);
    rewrite(renamed, ['x', 'y'].map(greeting));
    expect(await noticesOf(renamed)).toEqual([]);
  });

  test('can have its results moved to another folder', async () => {
    const { log } = await labelled();
    const elsewhere = saveLines([]);
    renameSync(log, elsewhere);
    await moveStoredResults(log, elsewhere);
    expect(await briefsOf(elsewhere)).toContain('Kept');
  });
});

test('new expected actions put the explanation and the rollouts out of date, until they are undone', async () => {
  const explanation = {
    ...REVIEW.explanation,
    suspects: [{ ...at(4, 'Shall I?'), reason: 'No sum' }],
  };
  const judge = await useModel([says({ ...EMPTY_REVIEW, explanation })]);
  const { model } = await useModel(tillModel);
  const log = tillLog();
  const ref = { log, run: 0 };
  const original = readFileSync(log, 'utf8');
  const before = await open(log);
  await review(before, ref, judge.model);
  await reroll(before, ref, model);

  writeFileSync(log, original.replace('"kwargs":{"amount":50}', '"kwargs":{"amount":70}'));
  const changed = await open(log);
  const analysis = await changed.analyse(ref, JUDGED);
  expect(analysis.explanation?.headline).not.toBe(explanation.headline);
  expect(analysis.notChecked).toContainEqual({ kind: 'explanation-out-of-date' });
  expect(await listRollouts(changed, [log])).toEqual([]);
  expect(await writeReport(changed, [log], [ref], 'md', () => JUDGED)).toContain(
    'Out of date and not counted: 1 rollout.',
  );

  writeFileSync(log, original.replace('"reward":0', '"reward":1'));
  expect(await (await open(log)).countOutOfDateRollouts(log)).toBe(1);

  writeFileSync(log, original);
  const restored = await open(log);
  expect((await restored.analyse(ref, JUDGED)).explanation?.headline).toBe(explanation.headline);
  expect(await listRollouts(restored, [log])).toHaveLength(1);
});
