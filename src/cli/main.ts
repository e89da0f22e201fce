import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { messageOf } from '../transcript/text';
import { agreement } from './agreement';
import { ask } from './ask';
import { brief } from './brief';
import { checkCommand } from './check';
import { compare } from './compare';
import { contrastCommand, infodis } from './contrast';
import { dismiss } from './dismiss';
import { experiment } from './experiment';
import { explainCommand } from './explain';
import { exportCommand } from './export';
import { locate } from './locate';
import { mark } from './mark';
import { mcp } from './mcp';
import { DryRunEnded, reportSpending } from './models';
import { EXIT_FAILURE, fail, raiseExitCode } from './output';
import { probe } from './probe';
import { replay } from './replay';
import { report } from './report';
import { reroll } from './reroll';
import { results } from './results';
import { review } from './review';
import { saveTestCommand } from './save-test';
import { show } from './show';
import { summary } from './summary';
import { testCommand } from './test';
import { tools } from './tools';
import { tuneEngine } from './tune-engine';

const program = new Command('untold')
  .description(
    'Shows what an agent knew and left untold, and tests whether telling would have helped.',
  )
  .version(version)
  .exitOverride();

const reading = [
  review,
  checkCommand,
  explainCommand,
  ask,
  summary,
  show,
  probe,
  compare,
  tools,
  dismiss,
  mark,
  brief,
  agreement,
  report,
];
const testing = [
  reroll,
  locate,
  results,
  exportCommand,
  saveTestCommand,
  testCommand,
  replay,
  experiment,
  contrastCommand,
  infodis,
];
for (const command of [...reading, ...testing, mcp]) {
  program.addCommand(command.exitOverride());
}

// A reader such as `head` may close a pipe early. The work goes on, since some of it may be paid for.
process.stdout.once('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(error.message);
});
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

tuneEngine();
program
  .parseAsync()
  .finally(reportSpending)
  .catch((error: unknown) => {
    if (error instanceof DryRunEnded) return;
    if (!(error instanceof CommanderError)) fail(messageOf(error));
    else if (error.exitCode !== 0) raiseExitCode(EXIT_FAILURE);
  });
