import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listRollouts } from '../../src/api';
import { cleanEnvironment } from '../support/code-server';
import { cancellation, gymJudge, saveLines } from '../support/gym';
import { fails } from '../support/model-server';
import { readLog } from '../support/runs';
import { experiment, open, reroll, review } from '../support/stored';
import { tillLog, tillModel } from '../support/till';
import { useModel } from '../support/use-model';

test('a small experiment leaves the log of a larger one whole', async () => {
  const { model } = await useModel(tillModel);
  const log = tillLog();
  const service = await open(log);
  const large = await experiment(service, log, model, 3);
  const small = await experiment(service, log, model, 1);
  expect((await readLog(large)).runs).toHaveLength(3);
  expect((await readLog(small)).runs).toHaveLength(1);
});

test('nothing is sent if its result could not be stored', async () => {
  const { model, server } = await useModel(tillModel);
  const log = tillLog();
  const ref = { log, run: 0 };
  writeFileSync(`${log}.untold`, 'a file in the way');
  const service = await open(log);
  await expect(reroll(service, ref, model)).rejects.toThrow('cannot be stored');
  await expect(review(service, ref, model)).rejects.toThrow('cannot be stored');
  await expect(experiment(service, log, model, 1)).rejects.toThrow('cannot be stored');
  expect(server.requests).toEqual([]);
});

test('a reader that closes the pipe early does not cut a batch short', async () => {
  const { server } = await useModel(tillModel);
  const log = tillLog(4);
  const command = ['dist/cli.js', 'reroll', log, '--agent-model', 'scripted', '--json'];
  const child = spawn(process.execPath, command, {
    env: { ...cleanEnvironment(), OPENAI_BASE_URL: server.url },
  });
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(await listRollouts(await open(log), [log])).toHaveLength(8);
  expect(readdirSync(`${log}.untold`, { recursive: true }).join()).not.toMatch(/\.tmp|\.lock/);
});

test('work that is started twice at once is paid for once', async () => {
  const [judge, agent] = [await useModel(gymJudge), await useModel(tillModel)];
  const gym = saveLines([cancellation('only', 'S-1')]);
  const reviewers = [await open(gym), await open(gym)];
  await Promise.all(reviewers.map((each) => review(each, { log: gym, run: 0 }, judge.model)));
  expect(judge.server.requests).toHaveLength(1);

  const log = tillLog();
  const players = [await open(log), await open(log)];
  const [first, second] = await Promise.all(
    players.map((each) => reroll(each, { log, run: 0 }, agent.model, 3)),
  );
  expect(first.map(({ id }) => id).sort()).toEqual(second.map(({ id }) => id).sort());
  const requests = first.reduce((sum, { usage }) => sum + usage.requests, 0);
  expect(agent.server.requests).toHaveLength(requests);
});

test('trying again after an outage gives as many samples as were asked for', async () => {
  const { model, server } = await useModel(tillModel);
  const log = tillLog();
  const ref = { log, run: 0 };
  const service = await open(log);
  await reroll(service, ref, model, 3);
  server.script = () => fails(503, 'Down');
  const stops = (await reroll(service, ref, model, 5)).map(({ stop }) => stop);
  expect(stops.filter((stop) => stop === 'error')).toHaveLength(2);
  server.script = tillModel;
  await reroll(service, ref, model, 5);
  const stored = await listRollouts(service, [log]);
  expect(stored.map(({ stop }) => stop)).toEqual(Array(5).fill('first-edit'));
});
