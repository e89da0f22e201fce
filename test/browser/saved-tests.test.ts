import { appendFileSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startCodeServer } from '../support/code-server';
import { copyOfExample } from '../support/example';
import { calls, says, startModelServer, type ModelServer } from '../support/model-server';
import { Workbench } from '../support/workbench';

let editor: Awaited<ReturnType<typeof startCodeServer>>;
let model: ModelServer;
let vscode: Workbench;

beforeAll(async () => {
  model = await startModelServer(() => says(''));
  const settings = { 'untold.endpoint': model.url, 'untold.model': 'scripted' };
  editor = await startCodeServer({ vsix: resolve('untold.vsix'), settings });
  copyOfExample(editor.workspace);
  vscode = new Workbench(editor.page);
  await vscode.load(editor.url);
});

afterAll(async () => {
  await vscode.screenshot('saved-tests');
  await editor.stop();
  await model.stop();
});

test('a failed run is saved as a test, which fails beside its original and then passes', async () => {
  const { page } = vscode;
  const row = page.locator('.test-explorer .monaco-list-row', { hasText: 'change_bike' });
  const playWith = async (bike_id: string, start: Promise<unknown>) => {
    model.script = () => calls('change_bike', { hire_id: 'H-2177', bike_id });
    await start;
    await page.getByRole('button', { name: 'Send', exact: true }).click();
  };

  await vscode.openFirstLog('bikes.traj.json');
  await vscode.showRun('Task swap-bike · trial 1');
  await vscode.view.locator('.actions').getByRole('button', { name: 'Save as test' }).click();
  await vscode.answer('The folder for the test file', 'checks');
  const saved = vscode.notification('Read the file before you commit it');
  await playWith('B-220', saved.getByRole('button', { name: 'Run the Test' }).click());
  await page.locator('.tab.active', { hasText: 'Original ↔ Sample 1' }).waitFor();
  await page.locator('.monaco-diff-editor .view-line', { hasText: 'B-220' }).first().waitFor();

  await vscode.command('Testing: Focus on Test Explorer View');
  await row.locator('.codicon-testing-failed-icon').waitFor();
  await playWith('B-215', vscode.command('Test: Run All Tests'));
  await row.locator('.codicon-testing-passed-icon').waitFor();

  const folder = join(editor.workspace, 'checks');
  appendFileSync(join(folder, readdirSync(folder)[0]), 'agent: sh run.sh\n');
  await expect.poll(() => page.locator('.part.statusbar').innerText()).toMatch(/\b1\s+0\b/);
});
