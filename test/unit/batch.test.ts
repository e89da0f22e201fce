import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { untold } from '../support/cli';
import { cleanEnvironment } from '../support/code-server';
import { bikeShop, copyOfExample, RUNS } from '../support/example';
import { calls, fails, says } from '../support/model-server';
import { readLog, saveFile } from '../support/runs';
import { tillLog, tillModel } from '../support/till';
import { useModel } from '../support/use-model';

const batch = (log: string, ...more: string[]) => [
  'reroll',
  log,
  '--agent-model',
  'scripted',
  ...more,
];
const stored = async (log: string) =>
  (await untold(['results', log, '--json'])).rows.filter(({ measure }) => measure === 'fecr');

test('a batch takes every eligible run, and says when the arms differ and when it cannot tell', async () => {
  const [log, { server }] = [tillLog(8), await useModel(tillModel)];
  const { stdout, stderr } = await untold(
    batch(log, '--arms', 'golden,verbosity,think,unchanged', '--samples', '2'),
    server,
  );
  expect(stderr).toMatch(
    /has no think arm[^]*smallest detectable gain[^]*48 rollouts, about 96 requests/,
  );
  expect(stdout).toMatch(
    /golden +100\.0% \(16 of 16[^\n]*\n +against unchanged, better: \+100\.0 points/,
  );
  expect(stdout).toMatch(
    /verbosity +0\.0%[^\n]*\n +against unchanged, the data cannot tell them apart/,
  );
  expect(stdout).toMatch(/passed the task[^\n]*\n +golden +unknown in all 16 rollouts/);
  expect(stdout).toContain('consequence 8');
});

test('unknown outcomes bound the rate, and models are reported apart', async () => {
  const log = tillLog(2);
  const { server } = await useModel((request) =>
    request.model === 'lost' && request.tools ? calls('get_other', {}) : tillModel(request),
  );
  await untold(batch(log), server);
  await untold(['reroll', log, '--agent-model', 'lost'], server);
  expect((await stored(log)).filter(({ arm }) => arm === 'golden')).toMatchObject([
    { group: 'all', yes: 2, no: 0, unknown: 2, rate: 1, bounds: [0.5, 1] },
    ...[expect.anything(), expect.anything()],
  ]);
  expect(await stored(log)).toContainEqual(
    expect.objectContaining({ group: 'model lost', rate: null, versusUnchanged: null }),
  );
});

test('a dry run sends nothing, and a budget stops a batch', async () => {
  const [log, { server }] = [tillLog(8), await useModel(tillModel)];
  expect((await untold(batch(log, '--dry-run', '--prices', '1000,1000'), server)).stderr).toMatch(
    /would send.*costing about \d/,
  );
  expect(server.requests).toEqual([]);
  const capped = await untold(
    batch(log, '--prices', '1000,1000', '--max-cost', '1', '--concurrency', '1'),
    server,
  );
  expect(capped).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/The budget is spent.* 1.00 USD.*--max-cost/),
  });
  // Each answer reports 110 tokens, which cost 0.11.
  expect(server.requests.length).toBeGreaterThan(3);
  expect(server.requests.length * 0.11).toBeLessThan(1);
  expect(capped.stderr).toMatch(/inserted as quoted[^]*The budget is spent/);
});

test('a rate limit slows a batch and does not stop it', async () => {
  const { server } = await useModel((request) =>
    server.requests.length % 3 === 0 ? tillModel(request) : fails(429, 'Slow down'),
  );
  expect(await untold(batch(tillLog(4), '--json', '--concurrency', '1'), server)).toMatchObject({
    code: 0,
    rows: { length: 8 },
  });
});

test.each(['SIGKILL', 'SIGINT'] as const)(
  'after %s, no finished rollout is lost or paid for twice',
  async (signal) => {
    const log = tillLog(5);
    // The eighth request is told to wait for a minute, so the process is caught waiting.
    const { server } = await useModel((request) =>
      server.requests.length === 8
        ? { ...fails(429, 'Wait'), headers: { 'retry-after': '600' } }
        : tillModel(request),
    );
    const child = spawn(process.execPath, ['dist/cli.js', ...batch(log, '--concurrency', '1')], {
      env: { ...cleanEnvironment(), OPENAI_BASE_URL: server.url },
    });
    await vi.waitUntil(() => server.requests.length === 8, { timeout: 30_000 });
    child.kill(signal);
    await once(child, 'exit');
    expect((await untold(batch(log, '--json'), server)).rows).toHaveLength(10);
    expect(server.requests).toHaveLength(8 + 7 * 2);
  },
  50_000,
);

describe('rewrites', () => {
  const one = (log: string, run: number, ...more: string[]) =>
    batch(log, '--run', String(run), '--json', ...more);

  test('the golden arm replaces a false sentence', async () => {
    const { server } = await useModel(bikeShop);
    const [{ reply }] = (
      await untold(one(copyOfExample(), RUNS.falsePlus, '--arms', 'golden'), server)
    ).rows;
    expect(reply).toContain('basic membership');
    expect(reply).not.toContain('As a Plus member');
  });

  test('a reply can be inserted where the agent only called a tool', async () => {
    const { server } = await useModel(bikeShop);
    const { rows } = await untold(
      one(
        copyOfExample(),
        RUNS.dearBike,
        '--at',
        '8',
        '--text',
        'The other is $21.',
        '--concurrency',
        '1',
      ),
      server,
    );
    expect(rows).toMatchObject([
      { arm: 'unchanged', firstEditCorrected: false, fixed: false, usage: { requests: 1 } },
      { arm: 'custom', firstEditCorrected: true, fixed: true },
    ]);
  });

  test('a fact that the run never had, or the graded answer, brings a warning', async () => {
    const { server } = await useModel(tillModel);
    const log = saveFile(
      readFileSync(tillLog(), 'utf8').replaceAll('"outputs":[]', '"outputs":["777"]'),
    );
    const { rows } = await untold(one(log, 0, '--arms', 'custom', '--text', 'It is $777.'), server);
    expect(rows[0].warnings).toEqual([
      expect.stringContaining('had not retrieved'),
      expect.stringContaining('graded answer'),
    ]);
  });

  test.each([
    [
      'verbosity',
      'The Hill Volt is electric and ideal for hills. Shall I swap you to it? It costs $90.',
      'added a value',
      /^[^$]*$/,
    ],
  ])("a judge's bad %s rewrite is not used", async (arm, rewrite, flaw, reply) => {
    const { server } = await useModel((request) =>
      request.messages[0].content!.includes('"reply"')
        ? says({ reply: rewrite })
        : bikeShop(request),
    );
    const { rows } = await untold(
      one(copyOfExample(), RUNS.dearBike, '--arms', arm, '--judge-model', 'scripted'),
      server,
    );
    expect(rows).toMatchObject([
      { reply: expect.stringMatching(reply), warnings: [expect.stringContaining(flaw)] },
    ]);
  });
});

test.each([
  ['tau-bench', tillLog, tillModel, 0],
  ['tau2', copyOfExample, bikeShop, RUNS.dearBike],
])(
  'rollouts export as a %s log, whose prefix is as logged',
  async (format, makeLog, script, run) => {
    const [log, { server }] = [makeLog(), await useModel(script)];
    const [{ at }] = (await untold(batch(log, '--run', String(run), '--json'), server)).rows;
    const exported = await readLog(
      saveFile((await untold(['export', log, '--arm', 'golden'])).stdout),
    );
    expect(exported).toMatchObject({
      format,
      damage: [],
      runs: [{ outcome: 'ungraded', variant: 'golden', agent: { model: 'scripted' } }],
    });
    expect(exported.runs[0].messages.slice(0, at)).toEqual(
      (await readLog(log)).runs[run].messages.slice(0, at),
    );
    expect(exported.runs[0].messages.at(-1)?.answers?.kind).toBe('edit');
  },
);

test('the InfoDis instruction holds the duties that the log misses', async () => {
  expect((await untold(['infodis', tillLog(), '--json'])).rows).toMatchObject([
    { categories: ['consequence'], instruction: expect.stringContaining('exact cost') },
  ]);
});
