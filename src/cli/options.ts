import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_CONCURRENCY, DEFAULT_CURRENCY, DEFAULT_MAX_OVERRUN } from '../api';

export interface LogOptions {
  json?: boolean;
  config?: string;
  /** False with `--no-mask`. */
  mask?: boolean;
}

export interface JudgeOptions extends LogOptions {
  judgeModel?: string;
  concurrency: number;
  yes?: boolean;
  offline?: boolean;
  dryRun?: boolean;
  showRequest?: boolean;
  maxTotalTokens?: number;
  maxCost?: number;
  maxMinutes?: number;
  maxOverrun: number;
  prices?: { input: number; output: number };
  currency: string;
  requestTimeout?: number;
}

export interface BatchOptions extends JudgeOptions {
  writeBatch?: string;
  readBatch?: string;
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number of at least ${least}.`);
  };
}

export function commaList(text: string): string[] {
  return [...new Set(text.split(',').map((part) => part.trim()))];
}

function amount(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('Give a number.');
}

function parsePrices(text: string): JudgeOptions['prices'] {
  const [input, output, ...others] = text.split(',');
  if (input === undefined || output === undefined || others.length > 0)
    throw new InvalidArgumentError('Give two numbers, such as 2.5,10.');
  return { input: amount(input), output: amount(output) };
}

function parseOverrun(text: string): number {
  const factor = amount(text);
  if (factor === 0 || factor >= 1) return factor;
  throw new InvalidArgumentError('Give a number of at least 1, or 0 for no limit.');
}

/** An empty environment variable parses as 0, which means the default timeout. */
function parseTimeout(text: string): number {
  if (Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds, such as 900.');
}

export function logCommand(name: string): Command {
  return new Command(name)
    .argument('<log...>', 'files, folders, or - for standard input')
    .option('--config <file>', 'use this in place of the nearest untold.config.json')
    .option('--json', 'print JSON Lines');
}

export const offlineOption = new Option('--offline', "ignore the judge's stored answers").conflicts(
  'judgeModel',
);

export function withModelOptions(command: Command, needsJudge = false): Command {
  const judge = new Option('--judge-model <model>', 'the model that reads the runs');
  return command
    .addOption(judge.makeOptionMandatory(needsJudge))
    .option('--no-mask', 'leave personal data and secrets in judge requests and reports')
    .option('--concurrency <n>', 'requests in flight at once', wholeNumber(1), DEFAULT_CONCURRENCY)
    .option('--yes', 'agree to start without being asked; the caps and --max-overrun still apply')
    .option('--dry-run', 'say what would be sent and give the estimate, but send nothing')
    .addOption(
      new Option('--show-request', 'a dry run that also prints the first request').implies({
        dryRun: true,
      }),
    )
    .option('--max-total-tokens <n>', 'the most tokens for the command', wholeNumber(1))
    .option('--max-cost <amount>', 'the most that the command may cost, at --prices', amount)
    .option('--max-minutes <n>', 'the most minutes for the command', wholeNumber(1))
    .option(
      '--max-overrun <times>',
      'stop to ask at this many times the estimate; 0 for never',
      parseOverrun,
      DEFAULT_MAX_OVERRUN,
    )
    .option('--prices <in,out>', 'the price of a million input, and output, tokens', parsePrices)
    .option('--currency <name>', 'the currency of those prices', DEFAULT_CURRENCY)
    .addOption(
      new Option('--request-timeout <seconds>', 'the longest wait for one answer')
        .env('UNTOLD_REQUEST_TIMEOUT')
        .argParser(parseTimeout),
    );
}

/** A command that may use a model. */
export function modelCommand(name: string, needsJudge = false): Command {
  return withModelOptions(logCommand(name), needsJudge);
}

/** A command that uses the judge's stored answers, and can ask for more. */
export function analysisCommand(name: string): Command {
  return modelCommand(name).addOption(offlineOption);
}

export function withBatchOptions(command: Command): Command {
  return command
    .option('--write-batch <file>', "write the requests in OpenAI's Batch format, and send nothing")
    .option('--read-batch <file>', "store the answers in a batch service's output");
}

/** `withLogs` turns its value into a position, once the log is open. */
export function runOption(what: string): Option {
  return new Option('--run <run>', `${what}: its id, or its zero-based position in the first log`);
}
