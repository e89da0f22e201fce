import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { passageOf } from '../../src/report/passage';
import { untold } from '../support/cli';
import { EXAMPLE } from '../support/example';
import { saveFile } from '../support/runs';

const MARKUP = '<script>x()</script> ![i](x.png) [run](command:x) \\u001b[31m';

/** The example, with markup in a task's name and in replies, and a formula for another task's name. */
const hostile = saveFile(
  readFileSync(EXAMPLE, 'utf8')
    .replaceAll('"cancel-late"', '" =HYPERLINK(1)"')
    .replaceAll('"swap-bike"', `"${MARKUP}"`)
    .replace(/("role": "assistant",\s*"content": ")/g, `$1${MARKUP} `),
);

const report = async (format: string, log = hostile) =>
  (await untold(['report', log, '--format', format])).stdout;

test('a report gives figures, causes with quoted evidence, and disputed tasks', async () => {
  expect(await report('md', EXAMPLE)).toMatch(
    /pass\^1 0\.\d+[^]*## Causes of 7 failures[^]*## Disputed[^]*user-simulator[^]*> The record says otherwise/,
  );
});

test('logs of one name are told apart by their folders, and so are their runs', async () => {
  const root = dirname(saveFile(''));
  const logs = ['monday', 'tuesday'].map((day) => join(root, day, 'agent', 'log.json'));
  for (const log of logs) cpSync(EXAMPLE, log);
  const { stdout } = await untold(['report', ...logs]);
  expect(stdout).toMatch(/Runs: [\d, ]+ of monday\W+agent\W+log\W+json; [\d, ]+ of tuesday/);
});

test('log text is no markup in Markdown', async () => {
  const text = await report('md');
  expect(text).toContain('\\<script\\>');
  expect(JSON.stringify(fromMarkdown(text))).not.toMatch(/"type":"(?:html|link|image)"/);
});

test('log text is no markup in HTML, which loads nothing', async () => {
  const text = await report('html');
  expect(text).toContain('&#60;script&#62;');
  expect(text).not.toMatch(/<(?:script|img|a|link)\b/);
  expect(text).not.toContain('\x1b');
});

test('no cell of the CSV is a formula', async () => {
  const text = await report('csv');
  expect(text).toContain(`"'=HYPERLINK(1)"`);
  expect(text).not.toMatch(/(?:^|,)"\s*[=+@-]/m);
});

test('a quote of a long text holds the evidence, wherever that lies', () => {
  const filler = (count: number) => 'The shelf is on the left. '.repeat(count);
  const evidence = '"loan": "L-77", "fine": 12.5';
  fc.assert(
    fc.property(fc.nat(60), fc.nat(60), (before, after) => {
      const text = `${filler(before)}${evidence} ${filler(after)}`;
      const passage = passageOf(text, 'The fine on loan L-77 is 12.5', 200);
      expect(passage).toContain(evidence);
      expect(passage.length).toBeLessThanOrEqual(200);
    }),
  );
});

test('a quote that starts inside personal data shows none of it', async () => {
  const result = `${'ida.voss.marsh@example.org '.repeat(60)}renewed L-77`;
  const call = { id: 'c', function: { name: 'renew_loan', arguments: '{"loan_id": "L-77"}' } };
  const traj = [
    { role: 'user', content: 'Hello.' },
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: 'c', content: result },
  ];
  const log = saveFile([{ task_id: 0, reward: 0, info: { task: { actions: [] } }, traj }]);
  const text = await report('md', log);
  expect(text).toMatch(/: ….+renewed L-77/);
  expect(text).not.toMatch(/voss|marsh|\.org/);
});
