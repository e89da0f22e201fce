import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_CONCURRENCY } from '../api';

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

export function logCommand(name: string): Command {
  return new Command(name)
    .argument('<log...>')
    .option('--config <file>', 'use this in place of the nearest untold.config.json')
    .option('--json', 'print JSON Lines');
}

export const offlineOption = new Option('--offline', "ignore the judge's stored answers").conflicts(
  'judgeModel',
);

/** A command that may use a model. */
export function modelCommand(name: string, needsJudge = false): Command {
  const judge = new Option('--judge-model <model>', 'the model that reads the runs');
  return logCommand(name)
    .addOption(judge.makeOptionMandatory(needsJudge))
    .option('--no-mask', 'leave personal data and secrets in judge requests and reports')
    .option('--concurrency <n>', 'requests in flight at once', wholeNumber(1), DEFAULT_CONCURRENCY)
    .option('--yes', 'send to an endpoint beyond this machine without asking');
}

/** A command that goes by the judge's stored answers, and can ask for more. */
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
