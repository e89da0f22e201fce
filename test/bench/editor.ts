import { linkSync, readFileSync, truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { hasCodeServer, startCodeServer } from '../support/code-server';
import { copyOfExample } from '../support/example';
import { writeExtension } from '../support/extension';
import { Workbench } from '../support/workbench';
import { writeLog, writeLongRuns } from './logs';
import { median, type Figure } from './measure';

/** Each opens files of its own, so that VS Code remembers nothing of them. */
const ROUNDS = [1, 2, 3, 4, 5];
const STEPS = 5;
const READING_MILLISECONDS = 1500;

/** An extension that notes each time the extension host's event loop runs late. */
function writeWatchdog(folder: string) {
  const manifest = {
    name: 'watchdog',
    engines: { vscode: '^1.96.0' },
    activationEvents: ['*'],
  };
  writeExtension(
    folder,
    manifest,
    `let last = 0;
    setInterval(() => {
      const late = Date.now() - last - 5;
      if (late > 10) require('fs').appendFileSync(__dirname + '/stalls', late + '\\n');
      last = Date.now();
    }, 5);`,
  );
  return join(folder, 'stalls');
}

async function seconds(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/**
 * Reads a run for a moment, then times a key from its press until another run is painted. The page
 * does the timing, since the driver looks only every 100 ms or so.
 */
async function switchBy({ view, page }: Workbench, key: string) {
  await view.locator('.run-header .muted', { hasText: 'not reviewed' }).waitFor();
  await page.waitForTimeout(READING_MILLISECONDS);
  const list = view.getByRole('listbox');
  const timer = await list.evaluateHandle((element) => {
    const shown = document.querySelector('.conversation');
    const pressed = new Promise<Event>((resolve) => element.addEventListener('keydown', resolve));
    const elapsed = pressed.then(async ({ timeStamp }) => {
      while ((document.querySelector('.conversation') ?? shown) === shown) {
        if (performance.now() - timeStamp > 30_000) throw new Error('No other run was shown.');
        await new Promise(requestAnimationFrame);
      }
      await new Promise((resolve) => setTimeout(resolve));
      return (performance.now() - timeStamp) / 1000;
    });
    return { elapsed };
  });
  await list.press(key);
  return timer.evaluate(({ elapsed }) => elapsed);
}

/** The time to show the next run and a distant one, and the slowest frame but one in twenty while the list scrolls. */
async function handle(vscode: Workbench) {
  const { view } = vscode;
  await view.locator('.row').first().click();
  const steps = [];
  while (steps.length < STEPS) steps.push(await switchBy(vscode, 'ArrowDown'));
  const distant = await switchBy(vscode, 'End');
  const frames = await view.getByRole('listbox').evaluate(async (list) => {
    const gaps = [];
    for (let last = performance.now(); gaps.length < 100; last = performance.now()) {
      list.scrollTop += 400;
      await new Promise(requestAnimationFrame);
      gaps.push(performance.now() - last);
    }
    return gaps.sort((a, b) => a - b);
  });
  return { next: median(steps), distant, frame: frames[95] };
}

export async function benchEditor(): Promise<Figure[]> {
  if (!hasCodeServer) {
    console.warn('SKIPPED editor: it needs code-server and Chromium.');
    return [];
  }
  const settings = { 'workbench.editorLargeFileConfirmation': 10_000 };
  const { page, workspace, origin, url, stop } = await startCodeServer({
    vsix: resolve('untold.vsix'),
    settings,
  });
  try {
    const vscode = new Workbench(page);
    const path = (name: string) => join(workspace, name);
    page.setDefaultTimeout(90_000);
    copyOfExample(workspace);
    const large = writeLog(path('../large.json'), { megabytes: 100 });
    for (const round of ROUNDS) {
      for (const name of [`large${round}.traj.json`, `text${round}.json`])
        linkSync(large, path(name));
    }
    writeLog(path('many.traj.json'), { runs: 50_000, messages: 6 });
    writeLongRuns(path('long.traj.json'), 10_000, 8);
    const stalls = writeWatchdog(path('../watchdog'));
    const payload = [
      ['extensionDevelopmentPath', `vscode-remote://${new URL(origin).host}${path('../watchdog')}`],
    ];
    await vscode.load(`${url}&payload=${encodeURIComponent(JSON.stringify(payload))}`);
    const open = async (name: string, shown: () => Promise<void>) => {
      await vscode.command('View: Close All Editors');
      await page.waitForTimeout(3000);
      truncateSync(stalls);
      return seconds(() => vscode.file(name).dblclick().then(shown));
    };
    const showsRuns = () => vscode.view.locator('.row').first().waitFor();

    await open('bikes.traj.json', showsRuns);
    const small = await handle(vscode);
    const figures: Figure[] = [];
    for (const [name, what] of [
      ['many.traj.json', '50,000 runs'],
      ['long.traj.json', 'runs of 10,000 messages'],
    ]) {
      await open(name, showsRuns);
      const { next, distant, frame } = await handle(vscode);
      await page
        .locator('.statusbar-item', { hasText: /\b(?:50,000|8) (?:graded )?runs/ })
        .waitFor({ timeout: 300_000 });
      const stall = Math.max(...readFileSync(stalls, 'utf8').split('\n').map(Number));
      const detail = `${Math.round(1000 * next)} ms to the next run against ${Math.round(1000 * small.next)}; ${Math.round(1000 * distant)} ms to a distant one against ${Math.round(1000 * small.distant)}; slow frames ${Math.round(frame)} ms against ${Math.round(small.frame)}; the host stalled ${stall} ms at most.`;
      figures.push({
        name: `switching among ${what}, against the example`,
        ratio: next / small.next,
        target: 'under 200 ms, and no stall of 100 ms',
        detail,
      });
    }

    const rounds = [];
    for (const round of ROUNDS) {
      rounds.push([
        await open(`large${round}.traj.json`, () => vscode.view.locator('.log-figures').waitFor()),
        await open(`text${round}.json`, () => page.locator('.view-line').first().waitFor()),
      ]);
    }
    const [ours, theirs] = [0, 1].map((side) => median(rounds.map((pair) => pair[side])));
    const detail = `${ours.toFixed(2)} s against ${theirs.toFixed(2)} s.`;
    return [
      {
        name: 'overview of 100 MB on screen, against the text editor',
        ratio: ours / theirs,
        target: 'at most 0.25x',
        detail,
      },
      ...figures,
    ];
  } finally {
    await stop();
  }
}
