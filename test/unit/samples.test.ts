import { expect, test } from 'vitest';
import { untold } from '../support/cli';
import { fails } from '../support/model-server';
import { saveFile } from '../support/runs';
import { tillLog, tillModel } from '../support/till';
import { useModel } from '../support/use-model';

const reroll = (log: string, ...more: string[]) => [
  'reroll',
  log,
  '--agent-model',
  'm',
  '--json',
  ...more,
];
const resultOf = async (log: string, wanted: string) =>
  (await untold(['results', log, '--json'])).rows.find(
    ({ measure, arm }) => measure === 'fecr' && arm === wanted,
  );

test('a second wording is not pooled with the first', async () => {
  const [log, { server }] = [tillLog(), await useModel(tillModel)];
  const [{ reply }] = (await untold(reroll(log, '--arms', 'golden'), server)).rows;
  for (const text of ['Shall I?', reply])
    await untold(reroll(log, '--run', '0', '--text', text, '--samples', '2'), server);
  expect(await resultOf(log, 'custom')).toMatchObject({ yes: 2, no: 0, superseded: 2 });
});

test('a failed rollout that was played again no longer counts', async () => {
  const [log, { server }] = [tillLog(), await useModel(() => fails(400, 'Broken'))];
  await untold(reroll(log), server);
  expect(await resultOf(log, 'golden')).toMatchObject({ yes: 0, unknown: 1 });
  server.script = tillModel;
  await untold(reroll(log), server);
  expect(await resultOf(log, 'golden')).toMatchObject({ yes: 1, unknown: 0 });
});

test('a capped rollout is played again only under a higher cap', async () => {
  const [log, { server }] = [tillLog(), await useModel(tillModel)];
  const capped = reroll(log, '--arms', 'golden', '--max-steps', '1');
  await untold(capped, server);
  expect((await untold(capped, server)).rows).toMatchObject([{ stop: 'step-cap' }]);
  expect(server.requests).toHaveLength(1);
  await untold(reroll(log, '--arms', 'golden'), server);
  expect(await resultOf(log, 'golden')).toMatchObject({ yes: 1, unknown: 0 });
});

test('the estimate counts whatever a changed set-up will play again', async () => {
  const [log, { server }] = [tillLog(), await useModel(tillModel)];
  await untold(reroll(log), server);
  const estimate = async (...more: string[]) =>
    (await untold(reroll(log, '--dry-run', ...more), server)).stderr;
  expect(await estimate()).toContain(': 0 rollouts');
  expect(await estimate('--user-model', 'other')).toContain(': 2 rollouts');
  expect(await estimate('--tools', saveFile([{ name: 'get_hire' }]))).toContain(': 2 rollouts');
  expect(await estimate('--judge-model', 'j')).toMatch(
    /about 1 request,[^]*Judge: j[^]*after 1 rewrite/,
  );
  expect(server.requests).toHaveLength(4);
});

test('a budget that is too small for a wide batch still finishes some of it', async () => {
  const { server } = await useModel(tillModel);
  const { code, rows } = await untold(
    reroll(tillLog(8), '--concurrency', '16', '--max-total-tokens', '700'),
    server,
  );
  expect(code).toBe(2);
  expect(rows.length).toBeGreaterThan(0);
});

test("an experiment keeps another's log, and says what it could not grade", async () => {
  const [log, { server }] = [tillLog(2), await useModel(tillModel)];
  const run = (task: string) =>
    untold(
      [
        'experiment',
        log,
        '--agent-model',
        'm',
        '--variants',
        'baseline',
        '--max-steps',
        '2',
        '--tasks',
        task,
        '--json',
      ],
      server,
    );
  const [[first], [second]] = [(await run('0')).rows, (await run('1')).rows];
  expect(first).toMatchObject({ ungraded: 1, bounds: [0, 1] });
  expect(second.log).not.toBe(first.log);
  expect((await run('0,9')).stderr).toContain('no task 9');
});
