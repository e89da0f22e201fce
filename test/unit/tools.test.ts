import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { RunSummary } from '../../src/analysis/summaries/run-summary';
import { describeStatus } from '../../src/analysis/summaries/status';
import { untold } from '../support/cli';
import { librarian, LIBRARY_LOG } from '../support/library';
import { startModelServer } from '../support/model-server';
import { saveFile } from '../support/runs';

test('a tool is listed with the source of its kind, and one that fits no guess is not saved', async () => {
  const log = saveFile(LIBRARY_LOG, 'chats.jsonl');
  const { rows } = await untold(['tools', log, '--json']);
  expect(rows).toMatchObject([
    { tool: 'desk', source: 'guess', runs: 12 },
    { tool: 'roll_over', source: 'guess', runs: 12 },
  ]);
  expect(existsSync(rows[0].config)).toBe(false);
  const { stderr } = await untold(['tools', log, '--save']);
  expect(stderr).toContain('leaves out desk, because Untold cannot tell what it does');
  expect((await untold(['tools', log])).stdout).toMatch(/^desk .* guessed/);
});

test('--save keeps the configuration, and leaves out a tool whose calls differ', async () => {
  const model = await startModelServer(librarian);
  onTestFinished(() => model.stop());
  const log = saveFile(LIBRARY_LOG, 'chats.jsonl');
  const config = join(dirname(log), 'untold.config.json');
  const before = {
    rules: { 'cap-hit': 'off' },
    tools: { shelve: { kind: 'edit', ignored: ['x'] } },
  };
  writeFileSync(config, JSON.stringify(before));
  await untold(['review', log, '--judge-model', 'scripted'], model);

  const { rows, stderr } = await untold(['tools', log, '--save', '--json']);
  expect(rows).toMatchObject([
    { tool: 'desk', kind: null, source: 'review' },
    { tool: 'roll_over', kind: 'edit', source: 'review' },
  ]);
  expect(stderr).toContain('leaves out desk');
  expect(JSON.parse(readFileSync(config, 'utf8'))).toEqual({
    ...before,
    tools: { ...before.tools, roll_over: 'edit' },
  });
});

test.for([
  [[{}, {}], '2 runs · 2 not reviewed'],
  [[{ outcome: 'passed' }], '1 run · 1 not reviewed'],
  [[{ outcome: 'failed' }, { outcome: 'crashed' }], '1 of 1 graded run failed · 2 not reviewed'],
  [[{ findings: [{}], reviewedBy: 'judge' }, {}], 'Problems in 1 of 2 runs · 1 not reviewed'],
  [[{ reviewedBy: 'judge', notChecked: [{ kind: 'dropped-quotes' }] }], '1 run · 1 partly checked'],
] as const)('the status never reads as a pass: %j', ([runs, expected]) => {
  const summaries = runs.map((run) => ({
    outcome: 'ungraded',
    findings: [],
    notChecked: [],
    ...run,
  }));
  expect(describeStatus(summaries as unknown as RunSummary[])).toBe(expected);
});
