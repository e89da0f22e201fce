import { expect, test } from 'vitest';
import { untold } from '../support/cli';
import { bikeShop, copyOfExample } from '../support/example';
import { says, type Answer, type WireRequest } from '../support/model-server';
import { saveFile } from '../support/runs';
import { useModel } from '../support/use-model';

/** Reports this many tokens for each request. */
function billing(tokens: number, script: (request: WireRequest) => Answer) {
  return (request: WireRequest) => ({
    body: {
      ...(script(request).body as object),
      usage: { prompt_tokens: 0, completion_tokens: tokens },
    },
  });
}

const numberIn = (text: string, pattern: RegExp) =>
  Number(pattern.exec(text)![1].replaceAll(',', ''));

const namedLog = () =>
  saveFile({
    info: { agent_info: { llm: 'costly-agent' }, user_info: { llm: 'costly-user' } },
    tasks: [{ id: '1', evaluation_criteria: { actions: [] } }],
    simulations: [
      {
        task_id: '1',
        reward_info: { reward: 0 },
        messages: [
          { role: 'user', content: 'I want to pay.' },
          { role: 'assistant', content: 'Shall I?' },
          { role: 'user', content: 'Yes.' },
          { role: 'assistant', content: 'Done.' },
        ],
      },
    ],
  });
const reroll = (log: string, ...more: string[]) => [
  ...['reroll', log, '--run', '0', '--at', '1', '--arms', 'unchanged', '--agent-model', 'chosen'],
  ...more,
];

test('the chosen model plays both parties, and each departure from the log is shown first', async () => {
  const { server } = await useModel([says('Yes.'), says('Done.'), says('###STOP###')]);
  const { stderr } = await untold(reroll(namedLog()), server);
  expect(server.requests.map(({ model }) => model)).toEqual(['chosen', 'chosen', 'chosen']);
  expect(stderr).toMatch(
    /Agent: chosen \(the log's was costly-agent\)[^]*user: chosen \(the log's was costly-user\)[^]*So far/,
  );
});

test('a probe on this machine states its cost, keeps to the cap and says what it spent', async () => {
  const { server } = await useModel(billing(600, bikeShop));
  const { code, stderr } = await untold(
    [
      ...['probe', copyOfExample(), '--judge-model', 'scripted', '--max-total-tokens', '4000'],
      ...['--prices', '1000,1000', '--currency', 'CHF'],
    ],
    server,
  );
  const used = server.requests.length * 600;
  expect(code).toBe(2);
  expect(stderr).toMatch(/about \d+ requests, [\d,]+ input tokens .* CHF[^]*So far[^]*--max-total/);
  expect(numberIn(stderr, /This used .* and ([\d,]+) tokens, costing [\d.]+ CHF/)).toBe(used);
  expect(used).toBeGreaterThan(0);
  expect(used).toBeLessThanOrEqual(4000);
});

test('--yes does not agree to twice the estimate', async () => {
  const { server } = await useModel(billing(6000, () => says('And?')));
  const { code, stderr } = await untold(reroll(namedLog(), '--yes'), server);
  expect([code, server.requests.length]).toEqual([2, 2]);
  expect(stderr).toMatch(/Stopped.*the estimate for all of it was.*--max-overrun/);
});

test('an estimate counts the tool schemas', async () => {
  const [log, { server }] = [namedLog(), await useModel([])];
  const tools = saveFile([{ name: 'pay', description: ' word'.repeat(3000) }]);
  const { stderr } = await untold(reroll(log, '--tools', tools, '--dry-run'), server);
  expect(numberIn(stderr, /([\d,]+) input tokens/)).toBeGreaterThan(3000);
});

test.each([
  ['review', (log: string) => ['review', log, '--run', '0', '--judge-model', 'chosen']],
  ['reroll', (log: string) => reroll(log)],
])('the request that %s shows is the one that it sends', async (_, command) => {
  const [args, { server }] = [command(namedLog()), await useModel([says('###STOP###')])];
  const { rows } = await untold([...args, '--show-request', '--json'], server);
  expect(server.requests).toEqual([]);
  await untold(args, server);
  expect(rows[0].messages.map(({ text }) => text)).toEqual(
    server.requests[0].messages.map(({ content }) => content),
  );
});

test('--request-timeout ends the wait for an endpoint that never answers', async () => {
  const { server } = await useModel(() => new Promise(() => {}));
  const { code, stderr } = await untold(reroll(namedLog(), '--request-timeout', '0.2'), server);
  expect([code, stderr]).toEqual([2, expect.stringContaining('has never answered')]);
});

test.each([
  ['a prompt that the server cut short', { usage: { prompt_tokens: 2000, completion_tokens: 1 } }],
  ['an answer that ended in an error', says('###STOP###', {}, 'error').body as object],
])('%s is never scored', async (_, fields) => {
  const { server } = await useModel([
    { body: { ...(says('###STOP###').body as object), ...fields } },
  ]);
  const long = ['--arms', 'custom', '--text', 'Shall I? '.repeat(2000), '--json'];
  expect((await untold(reroll(namedLog(), ...long), server)).rows).toMatchObject([
    { stop: 'error', firstEditCorrected: null, recovered: null },
  ]);
});
