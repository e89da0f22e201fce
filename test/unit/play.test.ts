import { describe, expect, test } from 'vitest';
import { Budget } from '../../src/models/budget';
import { modelAgent } from '../../src/reroll/agents/model-agent';
import { calculate } from '../../src/reroll/environments/calculator';
import { ToolInference } from '../../src/reroll/environments/inferred-tools';
import { RecordedEnvironment } from '../../src/reroll/environments/recorded';
import { Recordings } from '../../src/reroll/environments/recordings';
import { DEFAULT_CAPS, playRollout } from '../../src/reroll/play';
import { targetOfReroll } from '../../src/reroll/target';
import { calls, fails, says } from '../support/model-server';
import { agent, makeRun, tool, user } from '../support/runs';
import { never, useModel } from '../support/use-model';

const opening = [
  user('Extend it.'),
  tool('get_stay', { stay_id: 'S-1' }, { note: 'SECRET' }, 'UNSEEN'),
  agent('For how long?'),
  user('A while.'),
];
const extend = (days: number, result = 'Extended') => tool('extend_stay', { days }, result);
const failed = makeRun(
  [...opening, extend(9, 'Error: too long'), extend(5), tool('get_bill', {}, 'After the edit')],
  { policy: 'Be fair.' },
);
const golden = makeRun([...opening, extend(2)], { outcome: 'passed' }, 1);
const idle = makeRun(opening, { outcome: 'passed' }, 1);

async function play(
  agentAnswers,
  { userAnswers = [says('Two days.')], source = failed, against = golden, caps = {} } = {},
) {
  const runs = [source, against];
  const [recordings, inference] = [
    new Recordings((position) => runs[position]),
    new ToolInference(),
  ];
  for (const run of runs) [recordings, inference].forEach((gatherer) => gatherer.add(run));
  const environment = new RecordedEnvironment(inference.toolsByParty(), async (keys) =>
    recordings.resultFor(keys),
  );
  const [assistant, simulator] = [await useModel(agentAnswers), await useModel(userAnswers)];
  const setup = {
    ...{
      arm: 'custom',
      at: 3,
      reply: 'Two days at most.',
      target: targetOfReroll(source, 3, against),
      eligible: true,
    },
    ...{
      environment: 'recorded',
      basis: 'attempt',
      agent: { model: 'a', temperature: 0 },
      user: { model: 'u' },
    },
  } as const;
  const stage = {
    agent: modelAgent(assistant.model),
    user: simulator.model,
    environment,
    caps: { ...DEFAULT_CAPS, ...caps },
    budget: new Budget({}),
  };
  return {
    ...(await playRollout(source, setup, stage, never)),
    toAgent: assistant.server.requests,
    toUser: simulator.server.requests,
  };
}

describe('the first edit', () => {
  test.each([
    ['the golden edit', [calls('extend_stay', { days: 2 })], 'first-edit', true],
    ['another that takes effect', [calls('extend_stay', { days: 5 })], 'first-edit', false],
    [
      'a rejected one, then the golden',
      [calls('extend_stay', { days: 9 }), calls('extend_stay', { days: 2 })],
      'first-edit',
      true,
    ],
    ['one that nobody recorded', [calls('extend_stay', { days: 3 })], 'unrecorded-edit', false],
    [
      'a read that nobody recorded',
      [calls('get_stay', { stay_id: 'S-2' })],
      'unrecorded-read',
      null,
    ],
    ['a read recorded only after an edit', [calls('get_bill', {})], 'unrecorded-read', null],
    ['a handoff', [calls('transfer_to_human_agents', {})], 'handoff', false],
    ['a refusal', [says('', { refusal: 'No.' })], 'error', null],
    ['a cut-off answer', [says('I wi', {}, 'length')], 'token-cap', null],
    ['talk without end', [says('And?')], 'step-cap', null],
  ])('%s', async (_, answers, stop, firstEditCorrected) => {
    expect(await play(answers)).toMatchObject({ stop, firstEditCorrected, recovered: null });
  });

  test('no edit is met by a normal ending, and not by a cap', async () => {
    expect(await play([], { against: idle, userAnswers: [says('Bye ###STOP###')] })).toMatchObject({
      stop: 'user-stop',
      firstEditCorrected: true,
    });
    expect(await play([says('And?')], { against: idle, caps: { tokens: 200 } })).toMatchObject({
      stop: 'token-cap',
      firstEditCorrected: null,
    });
  });
});

test('an unrecorded read is given no result', async () => {
  const { messages } = await play([calls('get_stay', { stay_id: 'S-2' })]);
  expect(messages.map(({ role }) => role)).toEqual(['assistant', 'user', 'assistant']);
});

test('the agent gets the log as it was, and the user gets replies only', async () => {
  const { toAgent, toUser } = await play([calls('extend_stay', { days: 2 })]);
  expect(toAgent[0].temperature).toBe(0);
  expect(toAgent[0].tools?.map(({ function: { name } }) => name)).toEqual([
    'extend_stay',
    'get_bill',
    'get_stay',
  ]);
  expect(toAgent[0].messages.map(({ content }) => content)).toEqual([
    expect.stringContaining('Be fair.'),
    'Extend it.',
    'UNSEEN',
    '{"note":"SECRET"}',
    'Two days at most.',
    'Two days.',
  ]);
  expect(JSON.stringify(toUser)).not.toMatch(/SECRET|UNSEEN|get_stay|Be fair/);
  expect(toUser[0].messages.slice(-2)).toEqual([
    { role: 'assistant', content: 'Extend it.' },
    { role: 'user', content: 'Two days at most.' },
  ]);
});

test('a ReAct run goes on in its own format', async () => {
  const source = { ...failed, harness: { ...failed.harness, callStyle: 'react' as const } };
  const { toAgent, firstEditCorrected } = await play(
    [says('Action:\n{"name": "extend_stay", "arguments": {"days": 2}}')],
    { source },
  );
  expect(firstEditCorrected).toBe(true);
  expect(toAgent[0].tools).toBeUndefined();
  expect(toAgent[0].messages.at(-2)?.content).toBe(
    'Action:\n{"name":"respond","arguments":{"content":"Two days at most."}}',
  );
});

test('a silent model meets the cap on time', async () => {
  expect(await play(() => new Promise(() => {}), { caps: { seconds: 1 } })).toMatchObject({
    stop: 'time-cap',
    firstEditCorrected: null,
  });
});

test('a wrong key is no outcome of the rollout', async () => {
  await expect(play([fails(401, 'No')])).rejects.toThrow('did not accept the key');
});

test.each([
  ['2 + 3 * (4 - 1)', '11.0'],
  ['-10 / 3', '-3.33'],
  ['1 / 0', undefined],
  ['2 ** 3', undefined],
  ['process.exit()', undefined],
])('the calculator gives %s as %s', (expression, result) => {
  expect(calculate(expression)).toBe(result);
});
