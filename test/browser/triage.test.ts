import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { untold } from '../support/cli';
import { startCodeServer } from '../support/code-server';
import { bikeShop, copyOfExample, EXAMPLE } from '../support/example';
import { startModelServer, type ModelServer } from '../support/model-server';
import { Workbench } from '../support/workbench';

const chatLine = (content: string) =>
  `${JSON.stringify({ messages: [{ role: 'user', content }] })}\n`;
const longChatLine = (machine: string) => {
  const turns = [
    { role: 'user', content: `Can I book the ${machine} again?` },
    { role: 'assistant', content: 'Yes, but you will be charged a fee of $12.' },
  ];
  return `${JSON.stringify({ messages: Array(300).fill(turns).flat() })}\n`;
};

let editor: Awaited<ReturnType<typeof startCodeServer>>;
let model: ModelServer;
let vscode: Workbench;
const pathOf = (name: string) => join(editor.workspace, name);
const textOf = (selector: string) => expect.poll(() => vscode.text(selector));
const press = (key: string) => vscode.view.locator('.run-body').press(key);
const button = (name: string) => vscode.view.getByRole('button', { name, exact: true });

async function saveAs(name: string) {
  await vscode.quickInput.getByRole('button', { name: 'OK' }).waitFor();
  await vscode.quickInput.getByText('bikes.traj.json').first().waitFor();
  await vscode.page.keyboard.press('Enter');
  await vscode.notification(`Saved ${name}`).waitFor();
  await vscode.command('Notifications: Clear All Notifications');
  return readFileSync(pathOf(name), 'utf8');
}

// The whole triage is done in Restricted Mode.
beforeAll(async () => {
  model = await startModelServer(bikeShop);
  editor = await startCodeServer({
    vsix: resolve('untold.vsix'),
    isTrusted: false,
    settings: {
      'untold.endpoint': model.url,
      'untold.model': 'scripted',
      'security.workspace.trust.startupPrompt': 'never',
      'security.workspace.trust.banner': 'never',
    },
  });
  copyOfExample(editor.workspace);
  writeFileSync(pathOf('growing.traj.jsonl'), chatLine('First') + chatLine('Second'));
  writeFileSync(pathOf('long.traj.jsonl'), ['kiln', 'lathe'].map(longChatLine).join(''));
  const field = /("(?:content|name|task_id|id|policy)": ")/g;
  const markup = '<img src=x> [a](command:x) ![i](x) ';
  writeFileSync(
    pathOf('markup.traj.json'),
    readFileSync(EXAMPLE, 'utf8').replace(field, `$1${markup}`),
  );
  mkdirSync(pathOf('nightly'));
  copyOfExample(pathOf('nightly'));
  writeFileSync(pathOf('nightly/chats.jsonl'), chatLine('Hello'));
  vscode = new Workbench(editor.page);
  await vscode.load(editor.url);
});

afterEach(({ task }) => vscode.endTest(task));

afterAll(async () => {
  await editor.stop();
  await model.stop();
});

test('the overview ranks causes, and a cause leads to its runs at their suspects', async () => {
  await vscode.page.locator('.part.statusbar').getByText('Restricted Mode').waitFor();
  await vscode.openFirstLog('bikes.traj.json');
  await textOf('.log-figures').toMatch(/13 runs of \d+ tasks\s+5 passed\s+7 failed/);
  await textOf('.bars.long').toMatch(/^Left the user's false belief uncorrected\s+3/);
  await vscode.view.locator('.bars.long .bar').first().click();
  await textOf('.run-list [role=status]').toBe('3 of 13 runs');
  await textOf('.banner').toContain('Likely mistake:');
  await vscode.view.getByTitle('Remove this filter').click();
});

test('the task, the source of a value, and the raw message are one step away', async () => {
  await vscode.showRun('swap-bike · trial 0');
  expect(await vscode.view.locator('mark.sourced').first().getAttribute('title')).toMatch(
    /From \w+, message \d/,
  );
  await vscode.showRun('swap-bike · trial 1');
  await vscode.view.locator('.turn.target').hover();
  await vscode.view.locator('.turn.target').getByLabel('Reveal in source').click();
  await vscode.page.locator('.editor-instance .selected-text').first().waitFor();
  await vscode.command('View: Close Editor');
  await vscode.tab('Task');
  await textOf('.edit-comparison .differs').toMatch(/bike id\s+“Hill Volt”\s+“Ridge Eighteen”/);
});

test('a comparison marks what only the golden run said, and can switch sibling', async () => {
  await vscode.tab('Compare');
  await textOf('.sides > :last-child mark.disclosure').toContain('$21');
  await textOf('.banner').toContain('The runs first act differently here');
  await vscode.view.getByLabel('Compare with').selectOption({ index: 1 });
  await textOf('.edit-comparison thead').toContain('trial 2');
  await vscode.tab('Conversation');
});

test('search reaches into folded results, and marks what it finds', async () => {
  await vscode.view.getByLabel('Search all runs').fill('"damage_cover": false');
  await textOf('.run-list [role=status]').toMatch(/^\d+ of 13 runs$/);
  await vscode.view.locator('.row').first().click();
  await textOf('.turn.target .json-tree').toContain('damage_cover');
  await vscode.view.getByLabel('Search all runs').fill('h-2041');
  await textOf('.row .detail').toContain('H-2041');
  await vscode.view.locator('.row').first().click();
  await textOf('.turn.target mark.found').toContain('H-2041');
  await vscode.view.getByLabel('Search all runs').fill('');
});

test('arrow keys in the filter menu apply nothing until Enter', async () => {
  const menu = vscode.view.getByLabel('Add a filter');
  await menu.press('ArrowDown');
  await menu.press('ArrowDown');
  expect(await vscode.view.getByTitle('Remove this filter').count()).toBe(0);
  await menu.press('Enter');
  await vscode.view.getByTitle('Remove this filter').click();
  await textOf('.run-list [role=status]').toBe('13 runs');
});

test('F8 goes from finding to finding, and on to the next run', async () => {
  await vscode.showRun('cancel-late · trial 1');
  await press('F8');
  await textOf('h1').toContain('cancel-late · trial 2');
  await textOf('.turn.target').toContain('missing-');
});

test('keys reject, mark and annotate, with undo, and the labels outlive a reload', async () => {
  await vscode.showRun('swap-bike · trial 0');
  await vscode.view.locator('mark.constraint').selectText();
  await press('1');
  await textOf('mark.state-correction').toContain('swapped once');
  await press('u');
  await textOf('mark.state-correction').toBe('');
  await vscode.view.locator('body').evaluate(() => getSelection()!.empty());
  await press('j');
  const before = await vscode.text('.legend');
  await press('x');
  await textOf('.legend').not.toBe(before);
  const after = await vscode.text('.legend');
  await press('n');
  await vscode.answer('A note on this run', 'Worth a second look');

  // VS Code in a browser stores its state every five seconds.
  await vscode.page.waitForTimeout(6000);
  await vscode.load(editor.url);
  await textOf('h1').toContain('swap-bike · trial 0');
  await textOf('.legend').toBe(after);
  const between = ['--between', 'offline,user', '--json'];
  const { rows } = await untold(['agreement', pathOf('bikes.traj.json'), ...between]);
  expect(rows.filter(({ rejected }) => rejected > 0)).toMatchObject([{ rejected: 1 }]);
  expect(rows.filter(({ onlyFirst, rejected }) => onlyFirst > 0 && !rejected)).toEqual([]);
  await button('Overview').click();
  await textOf('[aria-label=Agreement]').toMatch(/by you and by the quick check[^]*Kappa/);
});

test("keys set a failure's fault and a tool's kind", async () => {
  await vscode.showRun('breakdown · trial 0');
  await press('f');
  await vscode.pick('the grade are wrong');
  await textOf('.verdict').toContain('fault: task');
  await press('t');
  await vscode.pick('get_');
  await vscode.pick('does something else');
  await textOf('.call .tag').toContain('other');
  await press('u');
  await textOf('.call .tag').not.toContain('other');
});

test('a batch fills the overview with rates, and its rollouts can be exported', async () => {
  await vscode.command('Untold: Reroll Every Run');
  await vscode.quickInput.getByText('as logged').waitFor();
  await vscode.page.keyboard.press('Enter');
  await vscode.pick('1 rollout of each');
  // The scripted judge keeps an untrue sentence in its replies, which calls for a warning.
  await vscode.page.getByRole('button', { name: 'Play Them' }).click();
  await textOf('[aria-label=Rerolls]').toMatch(
    /golden\D+100.0% \(1 of 1[^]*cannot tell them apart/,
  );
  await vscode.view.locator('.run-header p[role=status]').waitFor({ state: 'detached' });

  await vscode.command('Untold: Export Rollouts as a Log');
  await vscode.pick('unchanged');
  await vscode.page.keyboard.press('Enter');
  expect(JSON.parse(await saveAs('bikes.rollouts.traj.json')).simulations).not.toEqual([]);
});

test('the report holds causes, rerolls and notes', async () => {
  await button('Report').click();
  await vscode.pick('HTML');
  expect(await saveAs('bikes.report.html')).toMatch(
    /Causes of 7[^]*FECR[^]*The rewritten replies[^]*Worth a second look/,
  );
});

test.for(['Light Modern', 'Dark High Contrast', 'Dark Modern'])(
  'no view has a serious accessibility fault in %s',
  async (theme) => {
    await vscode.theme(theme);
    await button('Overview').click();
    await textOf('[aria-label=Rerolls]').toContain('golden');
    const failure = vscode.view.locator('.bar.failed .fill').first();
    const colour = await failure.evaluate((fill) => getComputedStyle(fill).backgroundColor);
    const [red, green, blue] = colour.match(/\d+/g)!.map(Number);
    expect(red - Math.max(green, blue)).toBeGreaterThan(50);
    const faults = await vscode.seriousViolations();
    await vscode.showRun('swap-bike · trial 1');
    for (const tab of ['Findings', 'Task', 'Compare', 'Rollouts', 'Conversation']) {
      await vscode.tab(tab);
      await vscode.view.locator('.run-body .panel, .run-body .finding').first().waitFor();
      faults.push(...(await vscode.seriousViolations()));
    }
    expect([...new Set(faults)]).toEqual([]);
  },
);

test('an experiment opens its variants side by side', async () => {
  await vscode.command('Untold: Run a Prompt Experiment');
  await vscode.quickInput.getByText('infodis').waitFor();
  await vscode.page.keyboard.press('Enter');
  await vscode.pick('1 rollout of each');
  await vscode.page.getByRole('tab', { name: 'baseline.traj.json' }).waitFor();
  await textOf('[aria-label="The logs side by side"] thead').toMatch(/baseline[^]*infodis/);
  await vscode.page.getByRole('tab', { name: 'bikes.traj.json' }).click();
  await button('Overview').click();
  await button('Open them side by side').click();
  await textOf('[aria-label="The logs side by side"] thead').toMatch(/baseline[^]*infodis/);
});

test('a log that is being written grows in place', async () => {
  await vscode.file('growing.traj.jsonl').dblclick();
  await vscode.showRun('Run 1');
  appendFileSync(pathOf('growing.traj.jsonl'), chatLine('Third'));
  await textOf('.row .detail').toBe('First\nSecond\nThird');
  await textOf('h1').toBe('Run 1');
});

test('a run with no grade can be marked as golden, and that can be undone', async () => {
  await vscode.tab('Compare');
  await button('Mark as golden').click();
  await vscode.pick('Run 0');
  await vscode.page.keyboard.press('Enter');
  await textOf('.run-header').toContain('passed');
  await vscode.view.locator('.row').first().click();
  await vscode.tab('Compare');
  await textOf('.sides:not(.heads)').toMatch(/First[^]*Second/);
  await vscode.command('Untold: Undo the Last Label');
  await textOf('.run-header').not.toContain('failed');
});

test('a label lands on the words and the run that were chosen, though the log is reordered', async () => {
  const reply = { role: 'assistant', content: 'A **fee** is due. Yes, a **fee** is due.' };
  const chat = `${JSON.stringify({ id: 'fees', messages: [{ role: 'user', content: 'Hi' }, reply] })}\n`;
  appendFileSync(pathOf('growing.traj.jsonl'), chat);
  await vscode.showRun('fees');
  await vscode.tab('Conversation');
  const second = vscode.view.locator('.speech.assistant strong').nth(1);
  await second.selectText();
  await press('3');
  await second.locator('mark.constraint').waitFor();
  await press('n');
  await vscode.quickInput.getByText('A note on this run').waitFor();
  writeFileSync(pathOf('growing.traj.jsonl'), chat + ['A', 'B', 'C'].map(chatLine).join(''));
  await vscode.answer('A note on this run', 'Said twice');
  await textOf('.run-header').toMatch(/fees\s+run 0/);
  await vscode.tab('Findings');
  await textOf('.diagnosis').toContain('Said twice');
});

test('markup in any field of a log stays text in every view', async () => {
  await vscode.file('markup.traj.json').dblclick();
  await textOf('.problem').toContain('<img');
  const elements = () => vscode.view.locator('body').locator('img, a, script').count();
  expect(await elements()).toBe(0);
  await vscode.view.locator('.row').nth(4).click();
  for (const tab of ['Findings', 'Task', 'Compare', 'Conversation']) {
    await vscode.tab(tab);
    await textOf('.run-body').toContain('<img');
    expect(await elements()).toBe(0);
  }
});

test('long runs are stepped through by key, and get their highlights and your labels', async () => {
  await vscode.file('long.traj.jsonl').dblclick();
  await vscode.view.locator('.row', { hasText: 'kiln' }).click();
  await textOf('.conversation').toContain('book the kiln');
  await vscode.view.getByRole('listbox').press('ArrowDown');
  await textOf('.conversation').toContain('book the lathe');
  await textOf('.legend').toContain('the built-in classifier');
  await press('l');
  await vscode.view.locator('mark.cursor').first().waitFor();
  await press('1');
  await vscode.view.locator('.conversation [title*="Marked by you"]').first().waitFor();
});

test('a folder opens in one view, and the list folds away in a narrow editor', async () => {
  await vscode.openInUntold('nightly');
  await textOf('.run-list [role=status]').toBe('14 runs');
  await vscode.page.setViewportSize({ width: 900, height: 800 });
  await button('Runs').click();
  await button('Overview').click();
  await vscode.view.locator('.overview').waitFor();
  await button('Runs').click();
  await vscode.showRun('breakdown · trial 0');
  expect(await vscode.view.getByRole('listbox').isVisible()).toBe(false);
  expect(
    await vscode.view.locator('.run-body').evaluate((body) => body.scrollWidth - body.clientWidth),
  ).toBe(0);
});
