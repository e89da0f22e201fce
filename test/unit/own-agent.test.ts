import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { listRollouts, planExperiment, runExperiment } from '../../src/api';
import { resultsOf } from '../../src/reroll/results';
import { scoreWithoutJudge } from '../../src/reroll/scoring';
import { untold } from '../support/cli';
import { POLICY } from '../support/gym';
import { startModelServer } from '../support/model-server';
import { gym, QUIET } from '../support/own-agent';
import { saveFile } from '../support/runs';
import { JUDGED } from '../support/stored';
import { never } from '../support/use-model';

const reply = (content: string) => ({ role: 'assistant', content });
const call = (name: string, values: object, id = 'c1') => ({
  role: 'assistant',
  content: null,
  tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(values) } }],
});
const result = (content: unknown, id = 'c1') => ({ role: 'tool', tool_call_id: id, content });
const answer = (...messages: object[]) => ({ messages });

const LOOK_UP = call('ficha_socio', { member: 'M-1' });
const CANCEL = call('baja_socio', { member: 'M-1', fee: 0 });
const WARNS = answer(reply('Vence en mayo.'));

function scripted(...turns: object[][]) {
  const path = saveFile(JSON.stringify(turns), 'script.json');
  writeFileSync(`${path}.seen`, '');
  return {
    command: `"${process.execPath}" test/support/agents/scripted.mjs "${path}"`,
    change: (...changed: object[][]) => writeFileSync(path, JSON.stringify(changed)),
    seen: () =>
      readFileSync(`${path}.seen`, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // An orphan that has ended stays listed where nothing collects it, as in some containers.
    return process.platform !== 'linux' || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

afterEach(() => vi.unstubAllEnvs());

describe('a command', () => {
  test('gets the history, has its open calls answered, and is asked again', async () => {
    const agent = scripted([answer(LOOK_UP)], [WARNS]);
    const [rollout] = await (await gym()).reroll(agent.command);

    expect(rollout).toMatchObject({ stop: 'user-stop', fixed: true, warnings: [] });
    const [first, second] = agent.seen().map(({ request }) => request);
    expect(Object.keys(first)).toEqual(['threadId', 'messages', 'tools']);
    expect(first.messages[0]).toEqual({ role: 'system', content: POLICY });
    expect(first.messages[3].tool_call_id).toBe('ficha_socio');
    expect(first.messages.at(-1)).toEqual({ role: 'user', content: 'Sí, señor.\u2028Gracias.' });
    expect(first.tools.map((tool) => tool.function.name)).toContain('baja_socio');
    expect(second.threadId).toBe(first.threadId);
    expect(second.messages).toEqual([
      ...first.messages,
      LOOK_UP,
      result(expect.stringContaining('anual')),
    ]);
  });

  test('is scored on the tools that it runs itself, and all that it did is kept', async () => {
    const agent = scripted([answer(CANCEL, result({ done: true }), reply('Hecho.'))]);
    const [rollout] = await (await gym()).reroll(agent.command);
    expect(rollout.fixed).toBe(false);
    expect(rollout.messages.slice(3).map(({ text }) => text)).toEqual(['{"done":true}', 'Hecho.']);
    expect(rollout.warnings).toEqual([expect.stringContaining('ran tools itself')]);
  });

  test('has a process and a thread for each rollout, and none is left behind', async () => {
    const agent = scripted([{ child: true, stubborn: true }, WARNS]);
    const rollouts = await (await gym()).reroll(agent.command, { samples: 3 });
    expect(rollouts.map(({ fixed }) => fixed)).toEqual([true, true, true]);
    const threads = agent.seen().flatMap(({ request }) => request?.threadId ?? []);
    const pids = agent.seen().map(({ pid }) => pid);
    expect([new Set(threads).size, new Set(pids).size]).toEqual([3, 6]);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  });

  test('is ended when the user cancels, and nothing is stored', async () => {
    const agent = scripted([{ child: true, stubborn: true }]);
    const { reroll, service, log } = await gym();
    const cancel = new AbortController();
    const work = reroll(agent.command, { signal: cancel.signal });
    await expect.poll(() => agent.seen().length, { timeout: 30_000 }).toBe(2);
    cancel.abort(new Error('Cancelled.'));
    await expect(work).rejects.toThrow('Cancelled.');
    await expect.poll(() => agent.seen().filter(({ pid }) => isRunning(pid))).toEqual([]);
    expect(await listRollouts(service, [log])).toEqual([]);
  });

  test('may print other lines, of which the user is told once', async () => {
    const noise = {
      out: 'Loading…\r\n\n42\n{"level":30,"message":"up"}\n{"status":"ready"}\n[1, 2]\n',
    };
    const { reroll, notices } = await gym();
    const [rollout] = await reroll(scripted([noise, WARNS]).command);
    expect(rollout.fixed).toBe(true);
    expect(notices).toEqual([expect.stringContaining('“Loading…”')]);
  });

  test.each([
    ['a crash', [{ exit: 3 }], 'agent-crash', 'exit code 3'],
    ['a crash that leaves a process', [{ child: true }, { exit: 1 }], 'agent-crash', 'exit code 1'],
    ['no messages', [answer()], 'agent-bad-answer', 'at least one message'],
    ['a bare message', [{ out: '{"content":"Hola"}\n' }], 'agent-bad-answer', 'messages:'],
    ['indented JSON', [{ out: '{\n "messages": [\n' }], 'agent-bad-answer', 'on one line'],
    [
      'the history',
      [answer({ role: 'user', content: 'Hola' })],
      'agent-bad-answer',
      'only the new',
    ],
    ['an empty reply', [answer(reply(' '))], 'agent-bad-answer', 'no text and no call'],
    ['a stray result', [answer(result('x'))], 'agent-bad-answer', 'answers no open call'],
    ['a skipped result', [answer(LOOK_UP, reply('Sí'))], 'agent-bad-answer', 'has no result'],
    ['a flood', [{ out: 'x', times: 11e6 }], 'agent-bad-answer', 'more than 10 MB'],
  ])('%s is named, with its standard error', async (_name, steps, stop, reason) => {
    const [rollout] = await (await gym()).reroll(scripted([{ err: 'Boom\n' }, ...steps]).command);
    expect(rollout).toMatchObject({ stop, fixed: null, editMatches: null });
    expect(rollout.detail).toContain(reason);
    expect(rollout.detail).toMatch(/standard error ends:\nBoom$/);
  });

  test.each([
    ['its own limit', { timeoutSeconds: 1 }, '--agent-timeout'],
    ["the rollout's limit", { caps: { seconds: 2 } }, 'time was up'],
  ])('a hang is named at %s', async (_name, choice, reason) => {
    const [rollout] = await (await gym()).reroll(scripted([{ err: 'Stuck' }]).command, choice);
    expect(rollout).toMatchObject({ stop: 'agent-timeout', fixed: null });
    expect(rollout.detail).toContain(reason);
    expect(rollout.detail).toContain('Stuck');
  });

  test('a second answer is not taken for the next one', async () => {
    const twice = { out: `${JSON.stringify(answer(LOOK_UP))}\n`, times: 2 };
    const [rollout] = await (await gym()).reroll(scripted([twice]).command);
    expect(rollout.detail).toContain('when nothing was asked');
  });

  test('a crash stores no key', async () => {
    vi.stubEnv('GYM_API_KEY', 'gym-secret-1234');
    const agent = scripted([{ err: 'Bad gym-secret-1234 or flag-secret-99' }, { exit: 1 }]);
    const [rollout] = await (await gym()).reroll(`${agent.command} --token flag-secret-99`);
    expect(rollout).toMatchObject({ stop: 'agent-crash', fixed: null });
    expect(rollout.detail).toContain('Bad [hidden] or [hidden]');
    expect(JSON.stringify(rollout)).not.toContain('secret');
  });

  test('a crash is not scored, whatever came before it', async () => {
    const { reroll, service, log } = await gym();
    const [rollout] = await reroll(scripted([answer(CANCEL)]).command);
    const source = await service.run({ log, run: 0 });
    const fixedAfter = (stop) =>
      scoreWithoutJudge(source, { ...rollout, stop, score: undefined }, rollout.mistake).fixed;
    expect(['user-stop', 'agent-crash', 'agent-timeout'].map(fixedAfter)).toEqual([
      false,
      null,
      null,
    ]);
  });

  test('that cannot start stops the work before anything is spent', async () => {
    const { reroll, user } = await gym();
    await expect(reroll('./no-such-agent')).rejects.toThrow('no such program');
    expect(user.server.requests).toEqual([]);
  });
});

describe('a changed agent', () => {
  test('is played again, and counted apart from the earlier one', async () => {
    const { reroll, service, log } = await gym();
    const agent = scripted([answer(CANCEL)]);
    expect((await reroll(agent.command))[0].fixed).toBe(false);
    agent.change([WARNS]);
    expect((await reroll(agent.command))[0].fixed).toBe(true);

    const results = resultsOf(await listRollouts(service, [log]));
    expect(results.length).toBeGreaterThan(0);
    for (const { yes, no, unknown } of results) expect(yes + no + unknown).toBe(1);
  });

  test('with a named version reuses its rollouts, but plays a failed one again', async () => {
    const { reroll } = await gym();
    const agent = scripted([{ exit: 1 }]);
    await reroll(agent.command, { version: 'v1' });
    agent.change([WARNS]);
    const [played] = await reroll(agent.command, { version: 'v1' });
    expect(played.fixed).toBe(true);
    expect((await reroll(agent.command, { version: 'v1' }))[0].id).toBe(played.id);
    expect((await reroll(agent.command, { version: 'v2' }))[0].id).not.toBe(played.id);
    expect((await reroll(`${agent.command} --x`, { version: 'v1' }))[0].id).not.toBe(played.id);
  });
});

describe('an address', () => {
  async function serve(script) {
    const server = await startModelServer(script);
    onTestFinished(server.stop);
    return server;
  }

  test('gets a POST for each turn, and no key', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'model-key-1234');
    const server = await serve(({ messages }) => ({
      body: messages.at(-1).role === 'tool' ? WARNS : answer(LOOK_UP),
    }));
    const rollouts = await (await gym()).reroll(server.url, { samples: 2 });
    expect(rollouts.map(({ fixed }) => fixed)).toEqual([true, true]);
    expect(server.requests).toHaveLength(4);
    expect(new Set(server.requests.map(({ threadId }) => threadId)).size).toBe(2);
    expect(JSON.stringify([server.headers, server.requests])).not.toMatch(
      /authorization|model-key/,
    );
  });

  test.each([
    [{ status: 500, body: 'Traceback' }, 'agent-crash', 'HTTP 500: "Traceback"'],
    [{ status: 404, body: '' }, 'agent-bad-answer', 'HTTP 404'],
    [{ status: 307, headers: { location: '/other' }, body: '' }, 'agent-bad-answer', 'redirected'],
    [{ body: undefined }, 'agent-bad-answer', 'not JSON'],
    [{ body: answer(reply('x'.repeat(11e6))) }, 'agent-bad-answer', 'over 10 MB'],
    [new Promise(() => {}), 'agent-timeout', 'no answer in 2 seconds'],
  ])('a failure is named, and the request is not sent again (%#)', async (given, stop, reason) => {
    const server = await serve(() => given);
    const timeoutSeconds = stop === 'agent-timeout' ? 2 : 60;
    const [rollout] = await (await gym()).reroll(server.url, { timeoutSeconds });
    expect(rollout).toMatchObject({ stop, fixed: null, detail: expect.stringContaining(reason) });
    expect(server.requests).toHaveLength(1);
  });

  test('a dropped connection is a crash', async () => {
    const server = createServer((request) => request.socket.destroy());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/?key=url-secret-1`;
    const [rollout] = await (await gym()).reroll(url);
    expect(rollout.stop).toBe('agent-crash');
    expect(JSON.stringify(rollout)).not.toContain('url-secret');
  });

  test("plays an experiment, and is given the variant's instructions", async () => {
    const server = await serve(() => ({ body: WARNS }));
    const { service, log, user, settingsFor } = await gym();
    const script = user.server.script;
    user.server.script = (request) =>
      script({
        ...request,
        messages:
          request.messages.length > 2 ? request.messages : [{ role: 'user', content: '¿Tramito' }],
      });
    const plan = (variants) =>
      planExperiment(service, { ...JUDGED, log, variants }, settingsFor(server.url));
    await runExperiment(
      service,
      await plan(['baseline', 'infodis']),
      1,
      { concurrency: 1, signal: never },
      QUIET,
    );
    const [baseline, varied] = server.requests;
    expect(baseline.instructions).toBeUndefined();
    expect(varied.messages[0].content).toBe(`${POLICY}\n\n${varied.instructions}`);
    await expect(plan(['enforced-think'])).rejects.toThrow('cannot make your own agent think');
  });
});

test('the command line starts no agent until the user agrees', async () => {
  const { log, user } = await gym();
  const agent = scripted([{ err: 'Boom' }, { exit: 1 }]);
  const args = [
    'experiment',
    log,
    '--variants',
    'baseline',
    '--agent',
    agent.command,
    '--user-model',
    'u',
  ];
  user.server.script = () => ({ body: { choices: [{ message: reply('Hola') }] } });

  const refused = await untold(args, user.server);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('tools may be real') });
  expect([agent.seen(), user.server.requests]).toEqual([[], []]);

  const agreed = await untold([...args, '--yes'], user.server);
  expect(agreed).toMatchObject({ code: 2, stderr: expect.stringMatching(/agent crashed[^]*Boom/) });
});
