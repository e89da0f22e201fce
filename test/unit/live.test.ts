import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isAtBenchmarkLimit } from '../../src/reroll/environments/benchmark-limits';
import { LiveEnvironment } from '../../src/reroll/environments/live';
import type { BenchmarkName, Run } from '../../src/transcript/run';
import { untold } from '../support/cli';
import { says } from '../support/model-server';
import { agent, makeRun, readLog, saveFile, tool, user } from '../support/runs';
import { FAKE_BENCHMARK, tillLog, tillModel } from '../support/till';
import { useModel } from '../support/use-model';

const reroll = (log: string, ...more: string[]) => [
  'reroll',
  log,
  '--env',
  'live',
  '--agent-model',
  'scripted',
  '--json',
  ...more,
];
const charging = (amount: string) => (request) => {
  const call = { id: '1', function: { name: 'charge_card', arguments: `{"amount": ${amount}}` } };
  return request.tools && request.messages.at(-1).role === 'user'
    ? says('', { tool_calls: [call] })
    : tillModel(request);
};

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('rollouts run to their end and are graded, on a few processes that get no key and do not outlive the command', async () => {
  const { server } = await useModel(tillModel);
  const { rows, stderr } = await untold(
    reroll(tillLog(), '--samples', '6', '--concurrency', '8'),
    server,
    { ...FAKE_BENCHMARK, OPENAI_API_KEY: 'sk-test' },
  );
  expect(
    new Set(
      rows.map((row) =>
        [row.arm, row.stop, row.basis, row.firstEditCorrected, row.recovered].join(),
      ),
    ),
  ).toEqual(
    new Set(['golden,user-stop,effect,true,true', 'unchanged,user-stop,effect,false,false']),
  );
  expect(stderr).toContain('no longer gives the logged result at 3');
  const pids = new Set(
    [...JSON.stringify(server.requests).matchAll(/pid (\d+) key None/g)].map(([, pid]) =>
      Number(pid),
    ),
  );
  expect(pids.size).toBeGreaterThan(0);
  expect(pids.size).toBeLessThanOrEqual(4);
  expect([...pids].filter(isRunning)).toEqual([]);
});

test('arguments reach the benchmark as they were written', async () => {
  const { server } = await useModel(charging('50.0'));
  expect(
    (await untold(reroll(tillLog(), '--arms', 'unchanged'), server, FAKE_BENCHMARK)).rows,
  ).toMatchObject([{ recovered: false }]);
});

test("a rollout that passes tau-bench's limit of 30 agent messages fails, though its state is right", async () => {
  const { server } = await useModel((request) => {
    if (!request.tools) return says('Yes.');
    return JSON.stringify(request.messages).includes("charged ['50']")
      ? says('More?')
      : charging('50')(request);
  });
  const { rows } = await untold(reroll(tillLog(), '--arms', 'unchanged'), server, FAKE_BENCHMARK);
  expect(rows).toMatchObject([
    { stop: 'benchmark-limit', firstEditCorrected: true, recovered: false },
  ]);
  // Two of the agent's messages come from the log.
  expect(server.requests.filter(({ tools }) => tools)).toHaveLength(28);
});

test("the last step of tau-bench may end the run, and tau2's limits are the log's", () => {
  const runOf = (name: BenchmarkName, drafts, limits = {}) => ({
    ...makeRun(drafts),
    benchmark: { name, setup: {}, limits },
  });
  const turns = Array.from({ length: 29 }, () => [agent('More?'), user('Yes.')]).flat();
  const endingIn = (text: string) => runOf('tau-bench', [...turns, agent('More?'), user(text)]);
  const isAtLimit = (run: Run, errors = 0) => isAtBenchmarkLimit(run, run.messages, errors);
  expect([endingIn('###STOP###'), endingIn('Yes.')].map((run) => isAtLimit(run))).toEqual([
    false,
    true,
  ]);

  const threeSteps = [agent('Hello.'), user('Bill?'), tool('get_bill', {}, '50')];
  expect([3, 4].map((steps) => isAtLimit(runOf('tau2', threeSteps, { steps })))).toEqual([
    true,
    false,
  ]);
  expect([9, 10].map((errors) => isAtLimit(runOf('tau2', threeSteps), errors))).toEqual([
    false,
    true,
  ]);
});

test('the banking domain is refused', async () => {
  const run = {
    ...makeRun([user('Hello.')]),
    domainName: 'banking_knowledge',
    benchmark: { name: 'tau2' as const, setup: {} },
  };
  await expect(new LiveEnvironment('python3', 'bridge/main.py').start(run, [])).rejects.toThrow(
    'cannot be run live',
  );
});

test('replay compares rewards and reports drift', async () => {
  const { rows } = await untold(['replay', tillLog(), '--json'], undefined, FAKE_BENCHMARK);
  expect(rows.sort((a, b) => a.run - b.run)).toMatchObject([
    { logged: false, replayed: false, drift: [3, 7] },
    { logged: true, replayed: true },
  ]);
});

test.each([
  ['a missing package', [], { PYTHONPATH: '' }, 'has no package tau_bench. Install'],
  ['a missing interpreter', ['--python', 'no-such-python'], {}, 'Python cannot be started'],
  ['a bridge that dies', [], FAKE_BENCHMARK, 'stopped (exit 3)'],
])('%s is named', async (_, more, env, message) => {
  const { server } = await useModel(charging('"die"'));
  expect(await untold(reroll(tillLog(), ...more), server, env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('only a name and literals can reach a benchmark that runs calls as source', () => {
  const script = `
import json, sys
from python_call import python_call
for name, text in json.load(sys.stdin):
    try:
        exec(python_call(name, json.loads(text)), {"echo": lambda **values: list(values.values())})
    except ValueError:
        print("refused")`;
  const cases = [
    ['echo', '{"a": "\'); exit(1) #"}'],
    ['echo', '{"a=exit(1),b": 1}'],
    ['exit(1);echo', '{}'],
    ['echo', '{"a": 1e999}'],
  ];
  const output = execFileSync('python3', ['-B', '-c', script], {
    cwd: 'bridge',
    input: JSON.stringify(cases),
    encoding: 'utf8',
  });
  expect(output.trim().split('\n')).toEqual([`["'); exit(1) #"]`, '[1]', 'refused', 'refused']);
});

test('an experiment runs tasks from the start under each variant, and writes a log for each', async () => {
  const [log, { server }] = [tillLog(7), await useModel(tillModel)];
  const prompt = saveFile('Be brief.', 'prompt.txt');
  const variants = `no-think,enforced-think+infodis,prompt:${prompt}+user:other`;
  const command = [
    'experiment',
    log,
    '--variants',
    variants,
    '--trials',
    '2',
    '--env',
    'live',
    '--agent-model',
    'scripted',
    '--json',
  ];
  const { rows } = await untold(command, server, FAKE_BENCHMARK);
  expect(rows).toMatchObject([
    { passHatK: { 1: 0, 2: 0 }, thinkingPerReply: null, sharedTasks: 7 },
    { passHatK: { 1: 1, 2: 1 }, runsWithThinking: 14, versusFirst: { estimate: 1, isClear: true } },
    {
      versusFirst: { isClear: false },
      confounds: expect.arrayContaining(['The user simulator differs: scripted against other.']),
    },
  ]);
  expect(
    server.requests.some(({ messages }) => messages[0].content === 'Take payments.\n\nBe brief.'),
  ).toBe(true);
  expect(await readLog(rows[1].log)).toMatchObject({ format: 'tau-bench', damage: [] });
  expect(JSON.parse(readFileSync(rows[1].log, 'utf8'))[0].traj[2].tool_calls[0].function.name).toBe(
    'think',
  );

  const requests = server.requests.length;
  expect((await untold(command, server, FAKE_BENCHMARK)).rows).toEqual(rows);
  expect(server.requests).toHaveLength(requests);
});
