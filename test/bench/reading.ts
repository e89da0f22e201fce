import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { writeFolder, writeLog, writeLongRuns } from './logs';
import { race, raceProcesses, timeNode, timeUntold, type Figure } from './measure';
import { writeOtlp } from './traces';

const PARSE = "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))";
const READ_EVAL_LOG = `import sys, time
from inspect_ai.log import read_eval_log
start = time.perf_counter()
read_eval_log(sys.argv[1])
print(time.perf_counter() - start)`;

const untold = (command: string, log: string) => () =>
  timeNode(['dist/cli.js', command, log, '--json']);
const parse = (log: string) => () => timeNode(['-e', PARSE, log]);

export function benchLarge(folder: string): Figure[] {
  const log = writeLog(join(folder, '100.json'), { megabytes: 100 });
  const against = (command: string, target: string, rounds: number) =>
    raceProcesses(
      `${command} of 100 MB, against JSON.parse`,
      target,
      untold(command, log),
      parse(log),
      rounds,
    );
  return [against('summary', 'at most 1.0x', 9), against('check', 'at most 6x', 5)];
}

export function benchTraces(folder: string): Figure[] {
  const log = writeOtlp(join(folder, 'otlp.json'), 150);
  const name = 'summary of 150 MB of OTLP in one document, against JSON.parse';
  return [raceProcesses(name, 'at most 4x, in 400 MB', untold('summary', log), parse(log), 3)];
}

export function benchFolder(folder: string): Figure[] {
  const runs = 5000;
  const files = writeFolder(join(folder, 'trials'), runs);
  const file = writeLog(join(folder, 'trials.json'), { runs, isOneTask: true });
  const check = (path: string) => () =>
    timeNode(['dist/cli.js', 'check', path, '--json'], { openFiles: 1024 });
  const name = 'check of 5,000 files of one run, against one file';
  return [raceProcesses(name, 'at most 3x, with 1,024 open files', check(files), check(file), 1)];
}

export function benchStart(): Figure[] {
  const version = () => timeNode(['dist/cli.js', '--version']);
  const bare = () => timeNode(['-e', '0']);
  return [raceProcesses('starting, against Node alone', 'none', version, bare, 9)];
}

export function benchHuge(folder: string): Figure[] {
  const [large, huge] = [100, 1000].map((megabytes) =>
    writeLog(join(folder, `${megabytes}.json`), { megabytes }),
  );
  const figure = race(
    'summary of 1 GB, against 100 MB',
    'at most 11x, in 400 MB',
    () => timeUntold('summary', huge),
    () => timeUntold('summary', large),
    3,
  );
  const { megabytes } = timeNode(['dist/cli.js', 'summary', huge]);
  return [{ ...figure, detail: `${figure.detail} Peak memory ${megabytes} MB.` }];
}

/** Four times the input takes four times as long if the work is linear, and sixteen if quadratic. */
export function benchScaling(folder: string): Figure[] {
  const path = (name: string) => join(folder, `${name}.json`);
  const [long, short] = [10_000, 2500].map((length) =>
    writeLongRuns(path(`long${length}`), length),
  );
  const [many, few] = [500, 125].map((runs) =>
    writeLog(path(`trials${runs}`), { runs, isOneTask: true }),
  );
  const analyse = (log: string) => () =>
    timeUntold('check', log) + timeUntold('compare', log, '--run', '0');
  return [
    race(
      'runs of 10,000 messages, against 2,500',
      'about 4x or less',
      analyse(long),
      analyse(short),
      3,
    ),
    race('a task of 500 trials, against 125', 'about 4x or less', analyse(many), analyse(few), 3),
  ];
}

export function benchInspect(folder: string): Figure[] {
  const python = process.env.UNTOLD_INSPECT_PYTHON;
  if (!python) {
    console.warn('SKIPPED inspect: UNTOLD_INSPECT_PYTHON is not set.');
    return [];
  }
  const log = join(folder, 'samples.eval');
  execFileSync(python, ['test/support/inspect_log.py', log, '2000']);
  const theirs = () => Number(execFileSync(python, ['-c', READ_EVAL_LOG, log]));
  return [
    race(
      'summary of 2,000 samples, against read_eval_log',
      'at most 0.33x',
      () => timeUntold('summary', log),
      theirs,
      3,
    ),
  ];
}
