import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

/** A conda prefix that holds code-server, as `.ci/run` installs it. */
const PREFIX = process.env.UNTOLD_CODE_SERVER ?? join(homedir(), '.cache/untold/code-server');
const CHROMIUM = process.env.UNTOLD_CHROMIUM ?? '/usr/bin/chromium';
const ENTRY = join(PREFIX, 'share/code-server/out/node/entry.js');

export const hasCodeServer = existsSync(ENTRY) && existsSync(CHROMIUM);

const QUIET_SETTINGS = {
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'chat.disableAIFeatures': true,
  'json.schemaDownload.enable': false,
  'untold.showSuggestions': false,
};

const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** No real key or endpoint may reach an extension under test. */
export function cleanEnvironment() {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('OPENAI_')),
  );
}

/** Starts code-server with a fresh profile and an empty workspace, and a browser to drive it. */
export async function startCodeServer({
  vsix = '',
  settings = {},
  env = {},
  isTrusted = true,
} = {}) {
  const home = mkdtempSync(join(tmpdir(), 'untold-editor-'));
  const workspace = join(home, 'logs');
  mkdirSync(workspace);
  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeFileSync(
    join(home, 'data/User/settings.json'),
    JSON.stringify({ ...QUIET_SETTINGS, ...settings }),
  );

  const node = join(PREFIX, 'bin/node');
  const profile = [
    ENTRY,
    '--user-data-dir',
    join(home, 'data'),
    '--extensions-dir',
    join(home, 'extensions'),
  ];
  const environment = {
    ...cleanEnvironment(),
    ...env,
    EXTENSIONS_GALLERY: '{}',
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
  };
  if (vsix) execFileSync(node, [...profile, '--install-extension', vsix], { env: environment });
  const flags = [
    '--bind-addr',
    '127.0.0.1:0',
    '--auth',
    'none',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-getting-started-override',
    '--disable-proxy',
  ];
  if (isTrusted) flags.push('--disable-workspace-trust');
  const server = spawn(node, [...profile, ...flags], {
    env: environment,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const origin = await new Promise<string>((resolve, reject) => {
    server.once('exit', () => reject(new Error('code-server stopped before it listened')));
    server.stdout.on('data', (chunk) => {
      const address = /listening on (http:\/\/[\d.:]+)/.exec(String(chunk))?.[1];
      if (address) resolve(address);
    });
  });

  const browser = await chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  return {
    page,
    workspace,
    origin,
    url: `${origin}/?folder=${encodeURIComponent(workspace)}`,
    async stop() {
      await browser.close();
      process.kill(-server.pid!, 'SIGKILL');
      await once(server, 'exit');
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
