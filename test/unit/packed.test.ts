import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { logsIn } from '../../src/analysis/find-logs';
import { ASK, inspectHeader, inspectSample, lines, SAMPLES } from '../support/dialects';
import { EXAMPLE } from '../support/example';
import { readLog, saveFile } from '../support/runs';
import { zipOf } from '../support/zip';

const read = (content) => readLog(saveFile(content));

/** Saves the files in a new folder, and reads the one log that is found there. */
function readFolder(files: Record<string, object>) {
  const folder = join(dirname(saveFile('')), 'a folder');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), JSON.stringify(content));
  }
  expect(logsIn(folder)).toHaveLength(1);
  return readLog(logsIn(folder)[0]);
}

describe("Inspect's archive", () => {
  const member = (id: number, score = 'I'): [string, object] => [
    `samples/${id}_epoch_1.json`,
    inspectSample(id, score),
  ];
  const start: [string, object] = ['_journal/start.json', inspectHeader];

  test('reads as its JSON does, in order, with the later of two members standing', async () => {
    const samples = [inspectSample(2, 'C'), inspectSample(10)];
    expect(await read(zipOf([start, member(10), member(2), member(2, 'C')]))).toEqual(
      await read({ ...inspectHeader, samples }),
    );
  });

  test('reads the chunked layout', async () => {
    const { messages, events, ...shell } = inspectSample(1);
    const pool = [{ role: 'user', content: 'Of another branch' }, ...messages];
    const chunked = zipOf([
      start,
      ['samples/1_epoch_1/sample.json', { ...shell, message_refs: [[1, 6]] }],
      ['samples/1_epoch_1/messages/3.json', pool.slice(3)],
      [
        'samples/1_epoch_1/messages/0.json',
        pool.slice(0, 3).with(2, { role: 'user', content: 'attachment://0' }),
      ],
      ['samples/1_epoch_1/events/0.json', events],
      ['samples/1_epoch_1/attachments/0.json', [ASK]],
    ]);
    expect(await read(chunked)).toEqual(await read(zipOf([start, member(1)])));
  });

  test('that is cut off keeps its whole samples', async () => {
    const whole = zipOf([start, member(1), member(2)]);
    const { runs, damage } = await read(whole.subarray(0, whole.indexOf('samples/2') + 60));
    expect(runs).toHaveLength(1);
    expect(damage.map(({ message }) => message).join()).toMatch(/cut off[^]*Run 1 cannot be read/);
  });

  test('is refused if it expands without end, whatever size it states', async () => {
    const bomb: [string, Buffer][] = [['samples/1_epoch_1.json', Buffer.alloc(100e6, ' ')]];
    await expect(read(zipOf(bomb))).rejects.toThrow('200 times its size');
    expect((await read(zipOf(bomb, 1000))).damage[0].message).toContain('Run 0 cannot be read');
  });

  test('is told from any other zip', async () => {
    await expect(read(zipOf([['notes.txt', []]]))).rejects.toThrow('not an Inspect log');
  });
});

describe('gzip', () => {
  test('that is cut off keeps its whole runs', async () => {
    const packed = gzipSync(readFileSync(EXAMPLE));
    const { runs, damage } = await read(packed.subarray(0, packed.length - 600));
    expect(runs.length).toBeGreaterThan(3);
    expect(damage.map(({ message }) => message).join()).toContain(
      'gzip data cannot be read to its end',
    );
  });

  test('that expands without end is refused', async () => {
    const member = gzipSync(Buffer.alloc(10e6, ' '));
    await expect(read(Buffer.concat(Array(12).fill(member)))).rejects.toThrow('200 times its size');
  });
});

describe('folders', () => {
  test("tau2's reads as its one file does, and names a missing run", async () => {
    const { simulations, ...header } = JSON.parse(readFileSync(EXAMPLE, 'utf8'));
    const simulation_index = [...simulations.keys(), 'lost'].map((id) => ({ id }));
    const files = simulations.map((run, id) => [`simulations/${id}.json`, run]);
    const { runs, damage } = await readFolder({
      'results.json': { ...header, simulation_index },
      ...Object.fromEntries(files),
    });
    expect(runs).toEqual((await readLog(EXAMPLE)).runs);
    expect(damage).toMatchObject([{ message: expect.stringContaining('lost.json is missing') }]);
  });

  test("ToolSandbox's joins each result with its conversation and brief", async () => {
    const SANDBOX = [{ sender: 'SYSTEM', recipient: 'USER', content: 'Get wifi off.' }];
    const { runs } = await readFolder({
      'result_summary.json': { per_scenario_results: [{ name: 'wifi', similarity: 0.9 }] },
      'trajectories/wifi/conversation.json': [{ role: 'user', content: ASK }],
      'trajectories/wifi/execution_context.json': { _dbs: { SANDBOX } },
    });
    expect(runs).toMatchObject([
      { id: 'wifi', task: 'wifi', outcome: 'passed', brief: 'Get wifi off.' },
    ]);
  });

  const trajectory = SAMPLES.find(([format]) => format === 'atif')![1] as { steps: object[] };
  const scored = (reward: number) => ({
    task_name: 'cancel',
    verifier_result: { rewards: { reward } },
  });

  test("Harbor's job is one log, with the trials that wrote no trajectory", async () => {
    const { runs } = await readFolder({
      'config.json': {},
      'result.json': { n_total_trials: 4 },
      'a/result.json': scored(1),
      'a/agent/trajectory.json': trajectory,
      'b/result.json': scored(0),
      'b/steps/one/agent/trajectory.json': trajectory,
      'c/result.json': { task_name: 'cancel', exception_info: { exception_type: 'Timeout' } },
      'd/agent/trajectory.json': trajectory,
    });
    expect(runs.map(({ outcome, messages }) => `${outcome} ${messages.length}`)).toEqual([
      'passed 4',
      'failed 4',
      'crashed 0',
      'ungraded 4',
    ]);
    expect(runs.map(({ id }) => id)).toEqual(['a', 'b', 'c', 'd']);
  });

  test("Harbor's trial is read through its continuations, without their copied context", async () => {
    const steps = [
      { source: 'user', message: ASK, is_copied_context: true },
      { source: 'agent', message: 'More.' },
    ];
    const { runs } = await readFolder({
      'result.json': scored(1),
      'agent/trajectory.json': {
        ...trajectory,
        continued_trajectory_ref: 'trajectory.cont-1.json',
      },
      'agent/trajectory.cont-1.json': { steps, continued_trajectory_ref: 'lost.json' },
    });
    expect(runs[0].messages.slice(4).map(({ text }) => text)).toEqual([
      'More.',
      expect.stringContaining('lost.json, which is missing'),
    ]);
  });

  test("hidden files and Inspect's own lists are no logs", async () => {
    const { runs } = await readFolder({
      '._a.eval': {},
      'logs.json': {},
      'sub/._b.json': {},
      'z.eval': { ...inspectHeader, samples: [inspectSample()] },
    });
    expect(runs).toHaveLength(1);
  });
});

describe('an indented log with a slip in one run', () => {
  const runs = ['a', 'b', 'c', 'd'].map((content) => ({ traj: [{ role: 'user', content }] }));
  const text = JSON.stringify(runs, undefined, 2);

  test.each([
    ['a lost quote', text.replace('"b"', '"b')],
    ['a stray bracket', text.replace('"b"', '["b"')],
  ])('loses only that run to %s', async (_, damaged) => {
    const log = await read(damaged);
    expect(log.runs.map(({ position }) => position)).toEqual([0, 2, 3]);
    expect(log.damage).toMatchObject([{ line: 10 }]);
  });
});

test('a large record of brackets is refused by its depth', async () => {
  const { damage } = await read(`${lines([{ traj: [] }])}\n${'['.repeat(5e6)}`);
  expect(damage[0].message).toContain('limit of 100 levels');
});
