import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startCodeServer } from '../support/code-server';
import { bikeShop, copyOfExample, EXAMPLE } from '../support/example';
import { writeModelExtension } from '../support/model-extension';
import { fails, startModelServer, type ModelServer } from '../support/model-server';
import { AIRLINE, hasShared } from '../support/shared';
import { Workbench } from '../support/workbench';

const MARKUP =
  '<img src=x onerror="document.title=1"> ![i](data:,x) [run](command:workbench.action.closeAllEditors) **bold** a\\*b';

let editor: Awaited<ReturnType<typeof startCodeServer>>;
let model: ModelServer;
let vscode: Workbench;

beforeAll(async () => {
  model = await startModelServer(bikeShop);
  editor = await startCodeServer({
    vsix: resolve('untold.vsix'),
    env: { OPENAI_BASE_URL: model.url },
  });
  const { workspace, page, origin, url } = editor;
  copyOfExample(workspace);
  writeFileSync(join(workspace, 'shopping.traj.json'), '{"apples": 3}');
  writeFileSync(join(workspace, 'cut.traj.json'), readFileSync(EXAMPLE).subarray(0, 12_000));
  writeFileSync(
    join(workspace, 'markup.traj.json'),
    JSON.stringify([{ role: 'assistant', content: MARKUP }]),
  );
  if (hasShared) copyFileSync(AIRLINE, join(workspace, 'airline.json'));
  const helper = `vscode-remote://${new URL(origin).host}${writeModelExtension(join(workspace, '../model'))}`;
  vscode = new Workbench(page);
  await vscode.load(
    `${url}&payload=${encodeURIComponent(JSON.stringify([['extensionDevelopmentPath', helper]]))}`,
  );
});

afterEach(({ task }) => vscode.endTest(task));

afterAll(async () => {
  await editor.stop();
  await model.stop();
});

const textOf = (selector: string) => expect.poll(() => vscode.text(selector));
const send = () => vscode.page.getByRole('dialog').getByRole('button', { name: 'Send' }).click();

test('a log opens with its runs, its highlights and its first edit', async () => {
  await vscode.openFirstLog('bikes.traj.json');
  await vscode.showRun('swap-bike · trial 0');
  await textOf('mark.constraint').toBe(
    'Please note that a bike can only be swapped once per hire.',
  );
  await textOf('.markdown td').toContain('$90');
  await textOf('.first-edit').toContain('change_bike');
  await textOf('.legend').toContain('the built-in classifier');
});

test('the list filters, and follows the arrow keys', async () => {
  await vscode.filter('Outcome', 'failed');
  await vscode.view.getByLabel('Search all runs').fill('task cancel-late');
  await textOf('.row .title').toBe('Task cancel-late · trial 0\nTask cancel-late · trial 2');
  await vscode.view.getByRole('listbox').press('End');
  await textOf('.aside').toContain('Not shown to the user');
  await textOf('.finding.error .quote').toMatch(/I bought damage cover[^]*"damage_cover": false/);
  await vscode.view.getByLabel('Search all runs').fill('');
  await vscode.view.getByTitle('Remove this filter').click();
});

test("a problem's code leads to its message in the custom editor", async () => {
  await vscode.command('View: Focus Problems');
  await vscode.page
    .locator('.markers-panel .monaco-list-row', { hasText: 'Plus member' })
    .getByText('missing-state-correction')
    .click();
  await textOf('h1').toBe('Task breakdown · trial 0');
  await textOf('.turn.target mark.flagged').toBe("I'm a Plus member");
  await vscode.command('View: Toggle Panel Visibility');
});

test('first use of the judge walks through set-up, and a wrong key says what to do', async () => {
  await vscode.showRun('swap-bike · trial 0');
  model.script = () => fails(401, 'Wrong key [x](command:y)');
  await vscode.view.getByRole('button', { name: 'Highlight with a model' }).click();
  await vscode.pick('Another OpenAI-compatible server');
  await vscode.answer('The address of the API', model.url);
  await vscode.answer('The key for', 'sk-typed');
  await vscode.pick('scripted');
  const failure = vscode.notification('did not accept the key');
  await failure.getByRole('button', { name: 'Set Up Models' }).waitFor();
  expect(await failure.locator('.notification-list-item-message a').count()).toBe(0);
  expect(model.headers[0].authorization).toBe('Bearer sk-typed');
});

test("the judge's labels replace the offline probe's, and say so", async () => {
  model.script = bikeShop;
  await vscode.command('Untold: Highlight Disclosures in the Whole Log with a Model');
  await send();
  await textOf('.legend').toMatch(/the judge scripted; 1 left out/);
  await textOf('mark.constraint').toBe('');
  await vscode.command('Untold: Switch Between Model and Offline Results');
  await textOf('.legend').toContain('the built-in classifier');
});

test('a reroll goes from a finding, through an edited diff, to rollouts', async () => {
  await vscode.command('Notifications: Clear All Notifications');
  await vscode.showRun('swap-bike · trial 1');
  await vscode.view.getByRole('button', { name: 'Reroll at message 6' }).first().click();
  await vscode.pick('trial 0');
  await vscode.pick('write it from this run');
  await vscode.page
    .locator('.modified-in-monaco-diff-editor .view-line', { hasText: '$21' })
    .first()
    .click();
  await vscode.page.keyboard.press('Control+End');
  await vscode.page.keyboard.type(' Take your time.');
  await vscode.screenshot('diff');
  await vscode.page.keyboard.press('Control+Enter');
  await vscode.pick('3 rollouts of each');
  await textOf('.rollouts h2').toBe('Telling fixed 3 of 3; unchanged, 0 of 3.');
});

test('a rollout opens like a run, with its edit against the golden one', async () => {
  await vscode.view.getByTitle('Open golden rollout 0').click();
  await textOf('.run-body').toContain('Take your time.');
  await vscode.view.getByRole('heading').getByRole('button').click();
  await vscode.view.getByTitle('Open unchanged rollout 0').click();
  await textOf('.edit-comparison .differs').toMatch(/bike id\s+“Hill Volt”\s+“Ridge Eighteen”/);
});

test("VS Code's own models judge and reroll, after asking", async () => {
  const requests = model.requests.length;
  await vscode.showRun('swap-bike · trial 1');
  await vscode.command('Untold: Set Up Models');
  await vscode.pick("VS Code's language models");
  await vscode.pick('Scripted in the editor');
  await vscode.page.waitForTimeout(1500);
  await vscode.view.getByRole('button', { name: 'Reroll', exact: true }).click();
  await vscode.pick('trial 0');
  await vscode.pick('Insert it word for word');
  await vscode.page.getByText('Run the reroll with this reply').click();
  await vscode.pick('1 rollout of each');
  await send();
  // This model makes the right change whatever it is told, so the failure does not reproduce.
  await vscode.page.getByRole('button', { name: 'Play Them' }).click();
  await textOf('.rollouts').toMatch(/Agent: in-editor[^]*golden\D+1 of 1/);
  await vscode.command('Untold: Highlight Disclosures in This Run with a Model');
  await send();
  await textOf('.legend').toContain('the judge in-editor');
  expect(model.requests).toHaveLength(requests);
});

test('a failed run has a headline, causes filter the list, and a finding can be dismissed', async () => {
  await vscode.filter('Cause', 'Reported an action that did not happen');
  await vscode.tab('Conversation');
  await vscode.showRun('extend-hire · trial 0');
  await textOf('.verdict').toContain(
    'Reported success, but extend_hire for hire H-2260 never took effect',
  );
  await vscode.view
    .getByLabel('error: false-success')
    .getByRole('button', { name: 'Dismiss' })
    .click();
  await vscode.tab('Findings');
  await textOf('.diagnosis').toContain('1 dismissed finding');
  await textOf('.verdict').toContain('Never called extend_hire');
});

test('a file that is no log says what it holds', async () => {
  await vscode.file('shopping.traj.json').dblclick();
  await textOf('[role=alert]').toContain('at line 1, is an object with the keys apples');
});

test('a damaged log shows its whole runs, and where it breaks', async () => {
  await vscode.file('cut.traj.json').dblclick();
  await textOf('.notice').toMatch(/Line \d+: Run 2 cannot be read: the file ends/);
  await vscode.showRun('cancel-late · trial 0');
});

test('markup in a log stays text', async () => {
  await vscode.file('markup.traj.json').dblclick();
  await textOf('.markdown').toBe(MARKUP.replace('**bold** a\\*b', 'bold a*b'));
  expect(await vscode.view.locator('img, a').count()).toBe(0);
});

test.skipIf(!hasShared)('a real log shows claim beside evidence', async () => {
  await vscode.openInUntold('airline.json');
  await vscode.view.getByRole('option', { name: 'Task 1 · trial 0' }).waitFor();
  await vscode.view.getByLabel('Search all runs').fill('task 40');
  await vscode.showRun('Task 40 · trial 2');
  await textOf('.finding .quote').toMatch(/Gold member[^]*"membership": "regular"/);
});
