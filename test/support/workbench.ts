import axe from 'axe-core';
import type { RunnerTestCase } from 'vitest';
import type { Page } from 'playwright-core';

const SCREENSHOTS = '.test-output/screenshots';

/** The things that a user does in a VS Code window. */
export class Workbench {
  constructor(readonly page: Page) {}

  /** The active custom editor's page. */
  get view() {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
  }

  get quickInput() {
    return this.page.locator('.quick-input-widget');
  }

  /** A file opened before the extension's commands are known would miss its custom editor. */
  async load(url: string) {
    await this.page.goto(url);
    await this.page.locator('.part.statusbar').waitFor({ timeout: 90_000 });
    for (let attempt = 0; attempt < 40; attempt++) {
      await this.search('Untold: Open the Example');
      await this.page.waitForTimeout(1000);
      const isKnown = await this.row('Untold: Open the Example').isVisible();
      await this.page.keyboard.press('Escape');
      if (isKnown) return;
    }
    throw new Error('The extension never loaded');
  }

  async command(title: string) {
    // An editor that is still opening takes the focus, which closes the palette.
    for (let attempt = 1; ; attempt++) {
      try {
        await this.search(title);
        return await this.row(title).click({ timeout: 4000 });
      } catch (error) {
        if (attempt === 3) throw error;
      }
    }
  }

  async pick(label: string) {
    await this.row(label).click();
  }

  async answer(prompt: string, text: string) {
    await this.quickInput.getByText(prompt).waitFor();
    await this.quickInput.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  file(name: string) {
    return this.page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true });
  }

  /** On a busy machine VS Code lists the commands before it knows the custom editors, and opens text. */
  async openFirstLog(name: string) {
    const webview = this.page.locator('iframe.webview');
    for (let attempt = 0; attempt < 5; attempt++) {
      await this.file(name).dblclick();
      await webview.or(this.page.locator('.editor-instance .view-line')).first().waitFor();
      if ((await webview.count()) > 0) return;
      await this.command('View: Close All Editors');
    }
    throw new Error(`${name} kept opening as text`);
  }

  async openInUntold(name: string) {
    await this.file(name).click({ button: 'right' });
    const item = this.page.getByRole('menuitem', { name: 'Open Log in Untold' });
    await item.hover();
    // A menu ignores a click that comes right after it opens.
    await this.page.waitForTimeout(300);
    await item.click();
  }

  async text(selector: string) {
    return (await this.view.locator(selector).allInnerTexts()).join('\n');
  }

  async showRun(title: string) {
    await this.view.locator('.row', { hasText: title }).click();
    await this.view.locator('h1', { hasText: title }).waitFor();
  }

  async tab(name: string) {
    await this.view.getByRole('tab', { name }).click();
  }

  async filter(facet: string, value: string) {
    await this.view.getByLabel('Add a filter').selectOption(JSON.stringify({ facet, value }));
  }

  notification(text: string | RegExp) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  async theme(name: string) {
    await this.command('Preferences: Color Theme');
    await this.quickInput.getByPlaceholder(/Select Color Theme/).fill(name);
    await this.pick(name);
    await this.page.waitForTimeout(1000);
  }

  /** The accessibility faults of the active custom editor's page. */
  async seriousViolations() {
    const body = this.view.locator('body');
    await body.evaluate((_, source) => void (0, eval)(source), axe.source);
    const { violations } = await body.evaluate(() => globalThis.axe.run({ iframes: false }));
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  }

  async screenshot(name: string, folder = SCREENSHOTS) {
    await this.page.screenshot({ path: `${folder}/${name}.png` });
  }

  /** Keeps a picture of how a test ended, and cancels what a failed one left open. */
  async endTest({ name, result }: RunnerTestCase) {
    await this.screenshot(name.replace(/\W+/g, '-'));
    if (result?.state !== 'fail') return;
    // A dialog blocks the whole window, and cancelling one can bring up the next.
    const prompts = this.page.locator('.monaco-dialog-box:visible, .quick-input-widget:visible');
    for (let attempt = 0; attempt < 5 && (await prompts.count()) > 0; attempt++) {
      await prompts.last().press('Escape');
      await this.page.waitForTimeout(500);
    }
  }

  private row(label: string) {
    return this.quickInput.locator('.monaco-list-row', { hasText: label }).first();
  }

  private async search(title: string) {
    await this.page.locator('.part.statusbar').focus();
    await this.page.keyboard.press('F1');
    await this.quickInput.locator('.quick-input-box input').fill(`>${title}`);
  }
}
