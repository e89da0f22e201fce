import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyAgentExample } from '../../src/api/example';
import { untold } from '../support/cli';
import { cookerySchool, FIX, FLAW, WITH_FEE } from '../support/cookery-school';
import { useModel } from '../support/use-model';

function copy() {
  const folder = mkdtempSync(join(tmpdir(), 'untold '));
  return { folder, log: copyAgentExample('.', folder), prompt: join(folder, 'prompt.txt') };
}

test('the example goes from a finding to a test that fails, and passes once the prompt is fixed', async () => {
  const { folder, log, prompt } = copy();
  const { server } = await useModel(cookerySchool);
  const agent = ['--agent', `python3 "${join(folder, 'agent.py')}" scripted`];
  const play = [...agent, '--judge-model', 'scripted', '--samples', '1', '--yes', '--json'];
  const tests = join(folder, 'tests');

  const found = await untold(['check', log, '--json']);
  expect(found.rows.map(({ id, rule }) => `${id} ${rule}`)).toEqual([
    'chat-2 unquoted-charge',
    'chat-3 missing-state-correction',
    'chat-3 unstated-consequence',
    'chat-5 unstated-consequence',
  ]);

  const reroll = ['reroll', log, '--run', 'chat-2', '--text', WITH_FEE];
  const rerolled = await untold([...reroll, ...play], server);
  expect(rerolled.code, rerolled.stderr).toBe(0);
  expect(Object.fromEntries(rerolled.rows.map(({ arm, fixed }) => [arm, fixed]))).toEqual({
    custom: true,
    unchanged: false,
    fresh: false,
  });

  await untold(['save-test', log, '--run', 'chat-2', '--out', tests]);
  const red = await untold(['test', tests, ...play], server);
  expect(red).toMatchObject({ code: 1, rows: [{ passed: 0, failed: 1 }] });

  writeFileSync(prompt, readFileSync(prompt, 'utf8').replace(FLAW, FIX));
  const green = await untold(['test', tests, ...play], server);
  expect(green).toMatchObject({ code: 0, rows: [{ passed: 1, failed: 0 }] });
});

test('the log has the prompt of the agent, and every guide gives the fix that is tested', () => {
  const { folder, log, prompt } = copy();
  const runs = readFileSync(log, 'utf8').trim().split('\n');
  const logged = new Set(runs.map((run) => JSON.parse(run).messages[0].content));
  expect([...logged]).toEqual([readFileSync(prompt, 'utf8')]);
  for (const guide of ['docs/tutorial.md', 'package.json', join(folder, 'README.md')])
    expect(readFileSync(guide, 'utf8')).toContain(FIX);
});

test("copying the example again keeps the user's edits", () => {
  const { folder, prompt } = copy();
  writeFileSync(prompt, FIX);
  copyAgentExample('.', folder);
  expect(readFileSync(prompt, 'utf8')).toBe(FIX);
});
