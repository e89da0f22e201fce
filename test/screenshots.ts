// Takes the screenshots of the README and the walkthrough, from the example: npm run screenshots
import { copyFileSync } from 'node:fs';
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

async function main() {
  const editor = await startCodeServer({ vsix: resolve('untold.vsix'), settings: SETTINGS });
  const { page, workspace, url } = editor;
  const vscode = new Workbench(page);
  const take = async (name: string) => {
    await page.mouse.move(0, 0);
    await page.waitForTimeout(1500);
    await vscode.screenshot(name, 'media');
  };
  try {
    copyFileSync(EXAMPLE, join(workspace, basename(EXAMPLE)));
    await page.setViewportSize({ width: 1200, height: 760 });
    await vscode.load(url);
    await vscode.openFirstLog(basename(EXAMPLE));
    await vscode.view.getByText('Causes of 7 failures').waitFor();
    await vscode.command('View: Toggle Primary Side Bar Visibility');
    await take('overview');
    await vscode.showRun('cancel-late · trial 0');
    await vscode.view.locator('.run-body').evaluate((body) => body.scrollTo(0, 0));
    await take('run');
    await vscode.showRun('swap-bike · trial 1');
    await vscode.tab('Compare');
    await take('compare');
  } finally {
    await editor.stop();
  }
}

void main();
