import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { experimentsOf } from '../../src/reroll/experiment-results';
import { untold } from '../support/cli';
import { copyOfExample } from '../support/example';
import { says } from '../support/model-server';
import { readLog, saveFile } from '../support/runs';
import { useModel } from '../support/use-model';

const INSTRUCTION = 'Quote every fee first.';
const turns = [
  { role: 'user', content: 'Renew my loan.' },
  { role: 'assistant', content: 'Goodbye.' },
];
const system = { role: 'system', content: 'Run the library.' };

async function experimentOn(log: string, ...more: string[]) {
  const { server } = await useModel(() => says('Goodbye. ###STOP###'));
  const variant = `prompt:${saveFile(INSTRUCTION, 'fees.txt')}`;
  const options = ['--variants', `baseline,${variant}`, '--agent-model', 'scripted', '--json'];
  const { rows } = await untold(['experiment', log, ...options, ...more], server);
  return { variant, saved: rows.map((row) => row.log) };
}

test.each([
  ['tau-bench', [{ task_id: 0, reward: 0, traj: [system, ...turns] }], 'Run the library.\n\n'],
  ['tau-bench with no system prompt', [{ task_id: 0, reward: 0, traj: turns }], ''],
  ['chat', [{ messages: [system, ...turns] }], 'Run the library.\n\n'],
])("a variant's log holds the instruction that was sent: %s", async (_, records, logged) => {
  const { saved } = await experimentOn(saveFile(records));
  const [baseline, varied] = await Promise.all(saved.map(readLog));
  expect(varied.runs[0].messages[0]).toMatchObject({ role: 'system', text: logged + INSTRUCTION });
  expect(baseline.runs[0].messages[0].text).not.toContain(INSTRUCTION);
});

test('an experiment can be exported and reported, and tau2 names who played it', async () => {
  const log = copyOfExample();
  const { variant, saved } = await experimentOn(log, '--tasks', 'swap-bike');
  expect(JSON.parse(readFileSync(saved[1], 'utf8')).info).toMatchObject({
    agent_info: { llm: 'scripted' },
    user_info: { llm: 'scripted' },
    environment_info: { policy: expect.stringContaining(INSTRUCTION) },
  });

  const all = await readLog(saveFile((await untold(['export', log])).stdout));
  expect(all.runs.map((run) => [run.variant, run.policy?.endsWith(INSTRUCTION)]).sort()).toEqual([
    ['baseline', false],
    [variant, true],
  ]);
  const one = await untold(['export', log, '--variant', 'baseline']);
  expect(JSON.parse(one.stdout).simulations).toHaveLength(1);
  expect((await untold(['export', log, '--arm', 'golden'])).stderr).toMatch(/those of .*baseline/);
  expect((await untold(['report', log])).stdout).toMatch(
    /## Experiments.+\| baseline \| 1, of 1 task \| 1 unknown/s,
  );
  expect((await untold(['results', log])).stdout).toContain('Passed: 1 unknown');
});

test('variants are compared by task, and two wordings or two agents are never mixed', () => {
  const trial = (name: string, task: string, recovered, instructions = '', model = 'a') => ({
    ...{ id: `${name} ${task}`, log: 'log', environment: 'live', createdAt: instructions },
    ...{
      task,
      recovered,
      fixed: null,
      variation: { name, instructions },
      agent: { model },
      user: {},
    },
  });
  const [first, second] = experimentsOf([
    trial('prompt:x', '1', true),
    trial('prompt:x', '2', true),
    trial('prompt:x', '1', false, 'edited'),
    trial('baseline', '1', false),
    trial('baseline', '2', null),
    trial('baseline', '1', true, '', 'b'),
  ] as never);
  expect(first.variants).toMatchObject([
    { variant: 'baseline', passed: { yes: 0, no: 1, unknown: 1 }, versusBaseline: null },
    { variant: 'prompt:x', versusBaseline: { estimate: 1, tasks: 1 } },
    { variant: 'prompt:x (version 2)', versusBaseline: { estimate: 0 } },
  ]);
  expect(second).toMatchObject({ agent: 'b', variants: [{ passed: { yes: 1 } }] });
});
