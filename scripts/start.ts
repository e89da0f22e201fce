// Opens a copy of the example in VS Code, or prints its findings where there is no VS Code.
import { spawnSync } from 'node:child_process';
import { copyAgentExample } from '../src/api/example';

const FOLDER = 'my-example';
const EXIT_FINDINGS = 1;

function openInVsCode(log: string): boolean {
  // On Windows `code` is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  const extension = `--extensionDevelopmentPath=${shell ? '"%CD%"' : process.cwd()}`;
  const options = ['--new-window', extension, FOLDER, log];
  return spawnSync('code', options, { shell, stdio: 'inherit' }).status === 0;
}

const log = copyAgentExample('.', FOLDER);
if (!openInVsCode(log)) {
  console.log('The `code` command did not start VS Code, so here are the findings as text.\n');
  const { status } = spawnSync(process.execPath, ['dist/cli.js', 'check', log], {
    stdio: 'inherit',
  });
  // The example is meant to have findings.
  process.exitCode = status === EXIT_FINDINGS ? 0 : (status ?? 1);
}
console.log(`\nThe made-up agent and its log are in ${FOLDER}/. Next, read docs/tutorial.md.`);
