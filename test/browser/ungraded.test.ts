import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startCodeServer } from '../support/code-server';
import {
  ABOUT_COST,
  answerAboutCost,
  answerBatch,
  librarian,
  LIBRARY_LOG,
  libraryReroll,
} from '../support/library';
import { fails, startModelServer, type ModelServer } from '../support/model-server';
import { Workbench } from '../support/workbench';

let editor: Awaited<ReturnType<typeof startCodeServer>>;
let model: ModelServer;
let vscode: Workbench;
const pathOf = (name: string) => join(editor.workspace, name);
const textOf = (selector: string) => expect.poll(() => vscode.text(selector));
const button = (name: string) => vscode.view.getByRole('button', { name, exact: true });
const inWindow = (selector: string) => expect.poll(() => vscode.page.locator(selector).innerText());
const status = () => inWindow('.part.statusbar');

async function choosePath(name: string) {
  await vscode.quickInput.getByText('chats.jsonl').first().waitFor();
  await vscode.quickInput.locator('.quick-input-box input').fill(pathOf(name));
  await vscode.quickInput.getByRole('button', { name: 'OK' }).click();
}

beforeAll(async () => {
  model = await startModelServer(librarian);
  editor = await startCodeServer({
    vsix: resolve('untold.vsix'),
    settings: {
      'untold.endpoint': model.url,
      'untold.model': 'scripted',
      'untold.showSuggestions': true,
    },
  });
  writeFileSync(pathOf('chats.jsonl'), LIBRARY_LOG);
  writeFileSync(pathOf('staff.json'), '[{"name": "desk", "messages": 3}]');
  writeFileSync(pathOf('untold.config.json'), '{\n  "rules": { "cap-hit": "off" }\n}\n');
  vscode = new Workbench(editor.page);
  await vscode.load(editor.url);
});

afterEach(({ task }) => vscode.endTest(task));

afterAll(async () => {
  await editor.stop();
  await model.stop();
});

test('a first start points to the example, and a log shown as text offers to open', async () => {
  await vscode.notification('The example needs no model').waitFor();
  await vscode.file('staff.json').dblclick();
  await vscode.page.locator('.view-line', { hasText: 'desk' }).waitFor();
  await vscode.file('chats.jsonl').dblclick();
  // Only one offer is ever made, so this also shows that staff.json got none.
  const offer = vscode.notification('chats.jsonl is an agent log');
  await offer.getByRole('button', { name: 'Open in Untold' }).click();
  await textOf('h1').toBe('Overview');
  await vscode.command('Notifications: Clear All Notifications');
});

test('an unreviewed log leads with Review, and never looks clean', async () => {
  await textOf('[aria-label="Not checked"]').toContain('12 of 12 runs: no review yet');
  expect(await vscode.view.locator('main button').first().innerText()).toBe('Review');
  await textOf('.overview h2').toBe(
    'Ask about each run\nProblems found\nNot checked\nTool kinds to confirm',
  );
  await status().toContain('12 runs · 12 not reviewed');
  expect(await vscode.seriousViolations()).toEqual([]);
  await vscode.showRun('chat-a');
  await vscode.tab('Findings');
  await textOf('.diagnosis').toMatch(/quick check found nothing[^]*no review yet/);
  await vscode.command('View: Focus Problems');
  await inWindow('.markers-panel').toContain('Not checked in 12 of 12 runs');
});

test('runs go by their ids, and two with one id stay apart', async () => {
  await vscode.view.getByLabel('Search all runs').fill('chat-k');
  await textOf('.row .title').toBe('chat-k run 10\nchat-k run 11');
  await vscode.view.getByLabel('Search all runs').fill('');
});

test('a reviewed run says what was untold, who found it and what to change', async () => {
  await button('Review').click();
  await textOf('.diagnosis').toMatch(/review by scripted[^]*Message 4\s+“Renewing will cost/);
  await textOf('.diagnosis').toContain('Change the prompt: Give the fee');
  await textOf('.run').not.toMatch(/golden/i);
  await inWindow('.markers-panel').toContain('Untold review by scripted');
  await vscode.command('View: Toggle Panel Visibility');
  await vscode.view.getByTitle('Correct whose fault it was').click();
  await vscode.pick('harness');
  await textOf('.verdict').toContain('fault: harness');
  await vscode.command('Untold: Undo the Last Label');
  await vscode.tab('Conversation');
  await textOf('.finding header').toMatch(/false belief[^]*review by scripted/);
  await textOf('[data-index="4"] .advice').toContain('Renewing will cost you 2 euros.');
  expect(await vscode.seriousViolations()).toEqual([]);
  expect(model.requests).toHaveLength(1);
});

test('a reroll starts from what the user should have been told', async () => {
  await button('Reroll at message 4').click();
  await vscode.pick('Insert it word for word');
  await inWindow('.modified-in-monaco-diff-editor .view-lines[role]').toMatch(
    /cost\syou\s2\seuros/,
  );
  await vscode.command('View: Close Editor');
  await vscode.command('Notifications: Clear All Notifications');
});

test('one step tests a finding, and the result is a sentence', async () => {
  model.script = libraryReroll;
  await button('Test a fix').click();
  await inWindow('.quick-input-title').toContain('try a better reply and the logged reply');
  await vscode.pick('5 rollouts of each');
  await textOf('.rollouts h2').toBe('Telling fixed 5 of 5; unchanged, 0 of 5.');
  expect(await vscode.seriousViolations()).toEqual([]);
  await vscode.notification('This used').waitFor();
  await vscode.command('Notifications: Clear All Notifications');
});

test('a sample says what it costs and where it goes, and findings come as runs finish', async () => {
  const sent = model.requests.length;
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  model.script = async (request) => {
    if (!JSON.stringify(request).includes('loan 7 ')) return librarian(request);
    await held;
    return fails(400, 'Blocked by the content filter');
  };
  await button('Overview').click();
  await button('Review').click();
  await inWindow('.quick-input-list').toMatch(
    /sample of 10 runs\s*about 10 requests and [\d,]+ tokens[^]*11 runs not yet[^]*Judge: scripted/,
  );
  await vscode.pick('11 runs not yet reviewed');
  await textOf('.problem').toContain('3 of 12 runs');
  await status().toContain('Read 10 of 11 runs');
  release();
  await status().toContain('Problems in 3 of 12 runs · 1 not reviewed');
  await textOf('[aria-label="Not checked"]').toMatch(/1 of 12 runs: the review failed/);
  expect(model.requests).toHaveLength(sent + 11);
  await button('Try another model').click();
  await vscode.pick('scripted');
  await inWindow('.quick-input-list').toContain('The 1 run with an incomplete review');
  await vscode.page.keyboard.press('Escape');
});

test('a batch file holds what is left, and its answers complete the review', async () => {
  const sent = model.requests.length;
  await vscode.command('Untold: Write Review Requests to a Batch File');
  await vscode.answer('The model that will answer', 'scripted');
  await choosePath('chats.requests.jsonl');
  await vscode.notification('chats.requests.jsonl: about 1 request').waitFor();
  const requests = readFileSync(pathOf('chats.requests.jsonl'), 'utf8');
  writeFileSync(pathOf('answers.jsonl'), answerBatch(requests));
  await vscode.command('Untold: Read Review Answers from a Batch File');
  await vscode.answer('The model that the requests', 'scripted');
  await choosePath('answers.jsonl');
  await status().toContain('all reviewed');
  expect(model.requests).toHaveLength(sent);
  await vscode.command('Notifications: Clear All Notifications');
});

test('the overview gives examples and fixes, and can leave the reviews out', async () => {
  await textOf('[aria-label="Why 3 runs went wrong"] .fix').toContain('Give the fee');
  expect(await vscode.seriousViolations()).toEqual([]);
  await button('Show the quick check only').click();
  await status().toContain('12 runs · quick check only');
  await textOf('.problem').toBe('');
  await button('Use the reviews').click();
  await vscode.view.locator('.problem .quote').click();
  await textOf('.turn.target mark.flagged').toContain('costs me nothing');
});

test('tool kinds are confirmed once, and a tool whose calls differ is left alone', async () => {
  await button('Overview').click();
  await textOf('.tool-kinds h3').toMatch(/different kinds[^]*From the review/);
  await button('Confirm 1 tool kind').click();
  await textOf('.tool-kinds .data').toBe('desk');
  expect(JSON.parse(readFileSync(pathOf('untold.config.json'), 'utf8'))).toEqual({
    rules: { 'cap-hit': 'off' },
    tools: { roll_over: 'edit' },
  });
});

test('a question is answered for each run, checked by the user and saved as a check', async () => {
  model.script = answerAboutCost;
  await vscode.view.getByLabel('Your question').fill(ABOUT_COST);
  await button('Ask').click();
  await vscode.pick('All 12 runs');
  await textOf('.question summary').toContain('Of 12 runs: 3 yes, 8 no, 1 unknown.');
  await button('Reject').first().click();
  await textOf('.question').toContain('You agreed with 0 of the 1');
  expect(await vscode.seriousViolations()).toEqual([]);
  await button('Save as a check').click();
  await vscode.answer('A name for the problem', 'thought-it-free');
  await vscode.pick('warning');
  await textOf('.problem').toMatch(/Thought it free\s+2 of 12 runs/);
});

test('the keys and the words are behind the question mark', async () => {
  await vscode.view.locator('.overview').press('?');
  await textOf('.help').toMatch(/next or previous finding[^]*A tool call that changes something/);
  expect(await vscode.seriousViolations()).toEqual([]);
});
