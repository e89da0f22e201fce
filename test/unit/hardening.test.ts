import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json';
import { createLogService, type LogService } from '../../src/api/service';
import { Thread } from '../../src/api/workers/thread';
import { untold } from '../support/cli';
import { lines } from '../support/dialects';
import { bikeShop, copyOfExample, EXAMPLE, RUNS } from '../support/example';
import { saveFile } from '../support/runs';
import { useModel } from '../support/use-model';

const WORKER = resolve('dist/worker.js');
const chat = (content: string) => ({ messages: [{ role: 'user', content }] });

async function opened(log: string, script = WORKER) {
  const service = createLogService(script);
  onTestFinished(() => service.stopWorkers());
  await service.open(log, undefined);
  return service;
}

test('no command lets a terminal escape through, from any field of a log', async () => {
  const escape = '\\u001b]0;x\\u0007\\u009b2J\\u202e';
  const field = /("(?:content|name|task_id|id|llm|hire_id|termination_reason)": ")/g;
  const log = saveFile(readFileSync(EXAMPLE, 'utf8').replace(field, `$1${escape}`));
  const commands = [
    'summary',
    'show --run 0',
    'probe',
    'check',
    'check --format sarif',
    'explain',
    'compare --run 0',
    'contrast',
    'report',
    'report --format csv',
  ];
  for (const command of commands) {
    const { stdout, stderr } = await untold([...command.split(' '), log]);
    expect(stdout).not.toBe('');
    expect(
      [...'\x1b\x07\x9b\u202e'].filter((control) => (stdout + stderr).includes(control)),
    ).toEqual([]);
  }
});

describe('a workspace', () => {
  test("can set none of the extension's settings", () => {
    const scopes = Object.values(manifest.contributes.configuration.properties).map(
      ({ scope }) => scope,
    );
    expect(new Set(scopes)).toEqual(new Set(['application']));
  });

  test.each(['endpoint', 'python', 'mcpServer'])(
    'cannot name its %s in the configuration',
    async (key) => {
      const log = copyOfExample();
      writeFileSync(join(dirname(log), 'untold.config.json'), JSON.stringify({ [key]: 'x' }));
      expect(await untold(['check', log])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(key),
      });
    },
  );
});

describe('a log that is open', () => {
  const [before, after] = ['old', 'new'].map((word) => lines([chat(word), chat(`${word} too`)]));
  const secondRun = async (service: LogService, log: string) =>
    (await service.run({ log, run: 1 })).messages[0].text;

  test('stays whole when another file takes its name, or when it grows', async () => {
    const [replaced, grown] = [saveFile(before), saveFile(before)];
    const services = [await opened(replaced), await opened(grown)];
    renameSync(saveFile(after), replaced);
    appendFileSync(grown, `\n${after}`);
    expect([await secondRun(services[0], replaced), await secondRun(services[1], grown)]).toEqual([
      'old too',
      'old too',
    ]);
  });

  test('is not misread when it is rewritten', async () => {
    const log = saveFile(before);
    const service = await opened(log);
    writeFileSync(log, after);
    utimesSync(log, 1, 1);
    await expect(secondRun(service, log)).rejects.toThrow('changed on disk');
    await expect(service.info(log)).rejects.toThrow('changed on disk');
  });
});

describe('threads', () => {
  const { simulations, ...header } = JSON.parse(readFileSync(EXAMPLE, 'utf8'));
  const copies = Array(40).fill(simulations).flat().with(300, { messages: 7 });
  const log = saveFile({ ...header, padding: ' '.repeat(13e6), simulations: copies });

  async function everything(script: string) {
    const service = await opened(log, script);
    const info = await service.info(log);
    const options = { judgeChoice: { kind: 'offline' } } as const;
    const requests = (await service.entries(log, 0)).map(({ position }) => ({
      ref: { log, run: position },
      options,
    }));
    return { info, summaries: await service.summaries(requests) };
  }

  test('that help give the results of one alone, even if they die at their work', async () => {
    const dying = `require(${JSON.stringify(WORKER)});
      let calls = 0;
      require('node:worker_threads').parentPort.on('message', () => ++calls > 2 && process.exit(1));`;
    const alone = await everything(saveFile('throw new Error("no start")', 'worker.js'));
    expect(alone.info).toMatchObject({
      runs: 519,
      damage: [{ message: expect.stringContaining('Run 300') }],
    });
    expect(await everything(WORKER)).toEqual(alone);
    expect(await everything(saveFile(dying, 'worker.js'))).toEqual(alone);
  });

  test('take long runs off the thread that answers an editor, with the same results', async () => {
    const turns = [
      { role: 'user', content: 'Can I keep the bike for another day?' },
      { role: 'assistant', content: 'Yes, but an extra day costs $12.' },
    ];
    const log = saveFile(JSON.stringify([{ messages: Array(250).fill(turns).flat() }]));
    const ref = { log, run: 0 };
    const judgeChoice = { kind: 'offline' } as const;
    const answersOf = async (script: string, isInteractive: boolean) => {
      const service = createLogService(script, { isInteractive });
      onTestFinished(() => service.stopWorkers());
      await service.open(log, undefined);
      return [
        await service.packedHighlights(ref, judgeChoice),
        await service.analyse(ref, { judgeChoice }),
        await service.summaries([{ ref, options: { judgeChoice } }]),
        await service.compare(ref, ref, judgeChoice),
        await service.document(ref, { judgeChoice }),
      ];
    };
    const calls = saveFile('', 'calls.txt');
    const noting = `require(${JSON.stringify(WORKER)});
      require('node:worker_threads').parentPort.on('message', ({ m }) =>
        require('node:fs').appendFileSync(${JSON.stringify(calls)}, m + ' '));`;
    const alone = await answersOf(WORKER, false);
    expect(await answersOf(saveFile(noting, 'worker.js'), true)).toEqual(alone);
    expect(readFileSync(calls, 'utf8')).toBe(
      'open highlights analyse summaries compare analyse highlights ',
    );
    const broken = saveFile('throw new Error("no start")', 'worker.js');
    expect(await answersOf(broken, true)).toEqual(alone);
  });

  test('that crash fail their callers, and say what to do', async () => {
    const thread = new Thread<LogService>(
      saveFile('throw new Error("out of memory")', 'worker.js'),
      'service',
    );
    await expect(thread.api.runCount('x')).rejects.toThrow(/out of memory.*Open the log again/);
    expect(thread.hasStopped).toBe(true);
  });
});

describe('stored results', () => {
  const reroll = (log: string) => [
    'reroll',
    log,
    '--run',
    String(RUNS.dearBike),
    '--agent-model',
    'm',
    '--samples',
    '4',
    '--json',
  ];

  test('of two processes at once are all kept', async () => {
    const { server } = await useModel(bikeShop);
    const log = copyOfExample();
    const both = await Promise.all([0, 1].map(() => untold(reroll(log), server)));
    const made = new Set(both.flatMap(({ rows }) => rows.map(({ id }) => id)));
    expect(made.size).toBeGreaterThanOrEqual(8);
    expect(JSON.parse((await untold(['export', log])).stdout).simulations).toHaveLength(made.size);
  });

  test.skipIf(process.platform === 'win32')(
    'outlive a disk that fills while one is replaced',
    async () => {
      const log = copyOfExample();
      const mark = ['mark', log, '--run', '0', '--task'];
      await untold([...mark, 'kept']);
      const limited = [
        '-c',
        'ulimit -f 1; exec "$@"',
        'sh',
        process.execPath,
        'dist/cli.js',
        ...mark,
        'x'.repeat(5000),
      ];
      await expect(promisify(execFile)('sh', limited)).rejects.toThrow('Free some space');
      expect(await untold(['show', log, '--run', '0'])).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('task kept'),
      });
    },
  );
});
