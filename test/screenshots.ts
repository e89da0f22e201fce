// Takes the pictures of the README and the walkthrough: npm run screenshots -- LOG RUN_ID
// LOG is an ungraded log that a real model has reviewed, and RUN_ID is the run to show.
import { cpSync, existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { startCodeServer } from './support/code-server';
import { EXAMPLE } from './support/example';
import { Workbench } from './support/workbench';

const SETTINGS = {
  'workbench.colorTheme': 'Dark Modern',
  'workbench.activityBar.location': 'hidden',
  'window.commandCenter': false,
  'breadcrumbs.enabled': false,
};
const TOGGLE_SIDE_BAR = 'View: Toggle Primary Side Bar Visibility';

async function take(vscode: Workbench, name: string) {
  await vscode.page.mouse.move(0, 0);
  await vscode.page.waitForTimeout(1500);
  await vscode.screenshot(name, 'media');
}

async function takeComparison(vscode: Workbench) {
  await vscode.openFirstLog(basename(EXAMPLE));
  await vscode.showRun('swap-bike · trial 1');
  await vscode.tab('Compare');
  await vscode.command(TOGGLE_SIDE_BAR);
  await take(vscode, 'compare');
  await vscode.command('View: Close All Editors');
  await vscode.command(TOGGLE_SIDE_BAR);
}

async function takeReview(vscode: Workbench, log: string, runId: string) {
  await vscode.openInUntold(basename(log));
  await vscode.page.locator('.part.statusbar', { hasText: 'all reviewed' }).waitFor();
  await vscode.command(TOGGLE_SIDE_BAR);
  await take(vscode, 'overview');
  await vscode.showRun(runId);
  await vscode.view.locator('.run-body').evaluate((body) => body.scrollTo(0, 0));
  await take(vscode, 'run');
}

async function main() {
  const [log, runId] = process.argv.slice(2);
  if (!runId || !existsSync(`${log}.untold`))
    throw new Error('Name a reviewed log and one of its runs: npm run screenshots -- LOG RUN_ID');

  const editor = await startCodeServer({ vsix: resolve('untold.vsix'), settings: SETTINGS });
  const vscode = new Workbench(editor.page);
  try {
    for (const path of [EXAMPLE, log, `${log}.untold`])
      cpSync(path, join(editor.workspace, basename(path)), { recursive: true });
    await editor.page.setViewportSize({ width: 1200, height: 900 });
    await vscode.load(editor.url);
    await takeComparison(vscode);
    await takeReview(vscode, log, runId);
  } finally {
    await editor.stop();
  }
}

void main();
