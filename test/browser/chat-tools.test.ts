import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { startCodeServer } from '../support/code-server';
import { copyOfExample, RUNS } from '../support/example';
import { writeExtension } from '../support/extension';
import { Workbench } from '../support/workbench';

const MANIFEST = {
  name: 'tool-caller',
  engines: { vscode: '^1.96.0' },
  contributes: { commands: [{ command: 'caller.call', title: 'Call the Chat Tools' }] },
};

/** Calls the tools as a chat extension does, and writes down the answers as far as the first error. */
const SOURCE = `const vscode = require('vscode');
const inputs = { list_logs: {}, get_findings: { run: ${RUNS.falsePlus} }, search_runs: { text: 'Plus member' } };
exports.activate = () => vscode.commands.registerCommand('caller.call', async () => {
  const answers = {};
  try {
    for (const [name, input] of Object.entries(inputs))
      answers[name] = JSON.parse((await vscode.lm.invokeTool('untold_' + name, { input })).content[0].value);
  } catch (error) {
    answers.error = error.message;
  }
  require('node:fs').writeFileSync(__dirname + '/answers.json', JSON.stringify(answers));
});`;

test('the chat reads an open log, once the user has agreed', async () => {
  const editor = await startCodeServer({ vsix: resolve('untold.vsix') });
  const { page, workspace, origin, url } = editor;
  const vscode = new Workbench(page);
  const caller = join(workspace, '../caller');
  const file = join(caller, 'answers.json');
  const answers = async () => {
    await expect.poll(() => existsSync(file)).toBe(true);
    const text = readFileSync(file, 'utf8');
    rmSync(file);
    return JSON.parse(text);
  };
  try {
    copyOfExample(workspace);
    writeExtension(caller, MANIFEST, SOURCE);
    const payload = [
      ['extensionDevelopmentPath', `vscode-remote://${new URL(origin).host}${caller}`],
    ];
    await vscode.load(`${url}&payload=${encodeURIComponent(JSON.stringify(payload))}`);
    await vscode.command('Call the Chat Tools');
    expect((await answers()).error).toContain('No log is open');

    await vscode.openFirstLog('bikes.traj.json');
    const dialog = page.getByRole('dialog');
    await vscode.command('Call the Chat Tools');
    await expect.poll(() => dialog.innerText()).toMatch(/bikes\.traj\.json.*placeholders/s);
    await vscode.screenshot('chat-tools-consent');
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    expect(Object.keys(await answers())).toEqual(['error']);

    await vscode.command('Call the Chat Tools');
    await dialog.getByRole('button', { name: 'Allow' }).click();
    const { list_logs, get_findings, search_runs } = await answers();
    expect(list_logs.items).toMatchObject([{ log: 'bikes.traj.json', runs: 13 }]);
    expect(get_findings.findings.items.map(({ quote }) => quote)).toContain("I'm a Plus member");
    expect(search_runs.runs.items.map(({ run }) => run)).toContain(RUNS.falsePlus);
  } finally {
    await editor.stop();
  }
});
