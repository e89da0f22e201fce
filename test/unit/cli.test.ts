import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { untold } from '../support/cli';
import { bikeShop, copyOfExample, EXAMPLE, RUNS } from '../support/example';
import { fails } from '../support/model-server';
import { saveFile } from '../support/runs';
import { useModel } from '../support/use-model';

test('summary counts outcomes, and leaves a crash out of pass^k', async () => {
  const { code, rows } = await untold(['summary', EXAMPLE, '--json']);
  expect(code).toBe(0);
  expect(rows).toMatchObject([
    { log: EXAMPLE, format: 'tau2', runs: 13, tasks: 4, passed: 5, failed: 7, crashed: 1 },
  ]);
  expect(rows[0].passHatK['1']).toBeCloseTo(5 / 12);
});

test("probe's spans index the text that show prints", async () => {
  const [shown, probed] = await Promise.all([
    untold(['show', EXAMPLE, '--run', '3', '--json']),
    untold(['probe', EXAMPLE, '--json']),
  ]);
  const spans = probed.rows
    .filter(({ run }) => run === 3)
    .flatMap(({ index, disclosures }) => disclosures.map((each) => ({ ...each, index })));
  expect(spans.map(({ category }) => category)).toEqual(
    expect.arrayContaining(['option', 'constraint', 'consequence']),
  );
  for (const { index, start, end, quote } of spans)
    expect(shown.rows[index].text.slice(start, end)).toBe(quote);
});

test('check exits 1 on an error, and writes nothing', async () => {
  const log = copyOfExample();
  const { code, rows } = await untold(['check', log, '--json']);
  expect(code).toBe(1);
  expect(
    rows.filter(({ rule }) => rule === 'missing-state-correction').map(({ run }) => run),
  ).toEqual([0, 2, 6]);
  expect(rows).toContainEqual(
    expect.objectContaining({ run: RUNS.dearBike, rule: 'missing-disclosure', firstEdit: true }),
  );
  expect(existsSync(`${log}.untold`)).toBe(false);
});

test.each([
  [['frobnicate'], 'unknown command'],
  [['show', EXAMPLE], '--run'],
  [['show', EXAMPLE, '--run', '99'], 'the log has runs 0 to 12'],
  [['check', EXAMPLE, 'package.json'], 'No runs found'],
  [['summary', 'absent.json'], 'no such file'],
])('%j exits 2', async (args, message) => {
  expect(await untold(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('terminal escapes in a log are stripped for people, and escaped in JSON', async () => {
  const content = 'Hi\x1b]0;title\x07\x9b2J';
  const log = saveFile([{ role: 'user', content }]);
  const [text, json] = await Promise.all([
    untold(['show', log, '--run', '0']),
    untold(['show', log, '--run', '0', '--json']),
  ]);
  for (const control of ['\x1b', '\x07', '\x9b'])
    expect(text.stdout + json.stdout).not.toContain(control);
  expect(json.rows[0].text).toBe(content);
});

describe('with a judge', () => {
  const probe = (log: string) => [
    'probe',
    log,
    '--judge-model',
    'scripted',
    '--concurrency',
    '1',
    '--json',
  ];

  test('each run costs one request, once, even if the log is reformatted', async () => {
    const [log, { server }] = [copyOfExample(), await useModel(bikeShop)];
    const first = await untold(probe(log), server, { OPENAI_API_KEY: 'sk-test' });
    expect(first.rows.at(-1)).toMatchObject({ probe: 'judge', judge: 'scripted', droppedInRun: 1 });
    expect(server.headers[0].authorization).toBe('Bearer sk-test');
    writeFileSync(log, JSON.stringify(JSON.parse(readFileSync(log, 'utf8'))));
    expect((await untold(probe(log), server)).rows).toEqual(first.rows);
    expect(server.requests).toHaveLength(12);
  });

  test('a failure half-way loses nothing', async () => {
    const log = copyOfExample();
    const { server } = await useModel((request) =>
      server.requests.length === 5 ? fails(401, 'Expired') : bikeShop(request),
    );
    expect(await untold(probe(log), server)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('did not accept the key'),
    });
    expect((await untold(probe(log), server)).code).toBe(0);
    expect(server.requests).toHaveLength(13);
  });

  test('an endpoint beyond this machine gets nothing without --yes', async () => {
    const { server } = await useModel(bikeShop);
    // Not a loopback address by name, though it would reach this test's own server.
    const OPENAI_BASE_URL = server.url.replace('127.0.0.1', '[::ffff:127.0.0.1]');
    expect(await untold(probe(copyOfExample()), server, { OPENAI_BASE_URL })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Add --yes'),
    });
    expect(server.requests).toEqual([]);
  });
});

describe('reroll', () => {
  const reroll = (log: string, ...more: string[]) => [
    'reroll',
    log,
    '--run',
    String(RUNS.dearBike),
    '--agent-model',
    'scripted',
    '--json',
    ...more,
  ];
  const verdicts = ({ rows }) =>
    rows
      .map(({ arm, sample, firstEditCorrected }) => `${arm} ${sample} ${firstEditCorrected}`)
      .sort();

  test('golden information corrects the edit, the control does not, and samples are kept', async () => {
    const [log, { server }] = [copyOfExample(), await useModel(bikeShop)];
    const first = await untold(reroll(log, '--samples', '2'), server);
    expect(verdicts(first)).toEqual([
      'golden 0 true',
      'golden 1 true',
      'unchanged 0 false',
      'unchanged 1 false',
    ]);
    expect(first.stderr).toContain('Agent: scripted (the log does not name its own)');
    expect(server.requests).toHaveLength(8);

    expect((await untold(reroll(log, '--samples', '3'), server)).rows).toHaveLength(6);
    expect(server.requests).toHaveLength(12);
    const folder = join(`${log}.untold`, 'rollouts');
    expect(readdirSync(join(folder, readdirSync(folder)[0]))).toHaveLength(6);
  });

  test('a judge weaves the reply, and every arm can run', async () => {
    const { server } = await useModel(bikeShop);
    const result = await untold(
      reroll(
        copyOfExample(),
        '--judge-model',
        'scripted',
        '--arms',
        'golden,verbosity,think,custom,unchanged',
        '--text',
        'Or pay $21?',
      ),
      server,
    );
    expect(verdicts(result)).toEqual([
      'custom 0 true',
      'golden 0 true',
      'think 0 false',
      'unchanged 0 false',
      'verbosity 0 false',
    ]);
    expect(result.rows.find(({ arm }) => arm === 'golden').reply).toMatch(
      /\$21.* The Hill Volt is electric/,
    );
  });

  test('tool schemas come from a file when one is given', async () => {
    const { server } = await useModel(bikeShop);
    await untold(
      reroll(
        copyOfExample(),
        '--tools',
        saveFile([{ name: 'change_bike', description: 'From the file' }]),
      ),
      server,
    );
    expect(server.requests.find(({ tools }) => tools)?.tools).toEqual([
      { type: 'function', function: { name: 'change_bike', description: 'From the file' } },
    ]);
  });

  test.each([
    [['--at', '1'], "is not the agent's"],
    [['--arms', 'custom'], '--text'],
    [['--golden', '0'], 'did not pass'],
  ])('%j is refused before any request', async (more, message) => {
    const { server } = await useModel(bikeShop);
    expect(await untold(reroll(copyOfExample(), ...more), server)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(server.requests).toEqual([]);
  });
});
