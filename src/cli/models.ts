import { createInterface } from 'node:readline/promises';
import { CannotStore, connectToEndpoint, endpointFromEnvironment, isLoopback } from '../api';
import type { ModelProvider } from '../api/models';
import type { ChatModel } from '../models/chat-model';
import type { WorkOptions } from '../models/concurrently';
import { messageOf } from '../transcript/text';
import type { JudgeOptions } from './options';
import { EXIT_FAILURE, note } from './output';

let provider: Promise<ModelProvider> | undefined;

export async function modelNamed(name: string): Promise<ChatModel> {
  provider ??= connectToEndpoint(endpointFromEnvironment());
  return (await provider).model(name);
}

/** Without a terminal, the answer is no. */
export async function ask(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal: false,
  });
  try {
    return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}

/** Says what will be sent and, beyond this machine, throws unless the user agrees. */
export async function confirm(
  plan: string,
  isOnThisMachine: boolean,
  { yes }: JudgeOptions,
): Promise<void> {
  note(plan);
  if (!yes && !isOnThisMachine && !(await ask('Go ahead?')))
    throw new Error('Nothing was sent. Add --yes to agree.');
}

/** Returns false on a dry run, when nothing may be sent. */
export async function confirmRequests(what: string, options: JudgeOptions): Promise<boolean> {
  const { url } = endpointFromEnvironment();
  if (options.dryRun) note(`This would send log text to ${url.origin}: ${what}.`);
  else await confirm(`This sends log text to ${url.origin}: ${what}.`, isLoopback(url), options);
  return !options.dryRun;
}

/** Runs work that Ctrl+C, a signal or the clock cancels. Whatever stops it, what it stored is kept. */
export async function cancellable<Result>(
  { concurrency, maxMinutes }: { concurrency: number; maxMinutes?: number },
  task: (work: WorkOptions) => Promise<Result>,
): Promise<Result> {
  const interrupt = new AbortController();
  const cancel = (): void => {
    if (interrupt.signal.aborted) process.exit(EXIT_FAILURE);
    interrupt.abort(new Error('Cancelled.'));
  };
  const onClosedOutput = (): void =>
    note('Nothing more can be printed. The work goes on, and its results are stored.');
  const timer =
    maxMinutes &&
    setTimeout(
      () => interrupt.abort(new Error('The time is up.')),
      Math.min(maxMinutes * 60_000, 2 ** 31 - 1),
    );
  // These stay while the work stops, or the lock library's own handlers would end the process at once.
  process.on('SIGINT', cancel).on('SIGTERM', cancel);
  process.stdout.once('error', onClosedOutput);
  try {
    return await task({ concurrency, signal: interrupt.signal });
  } catch (cause) {
    if (cause instanceof CannotStore) throw cause;
    throw new Error(`${messageOf(cause)} Finished work is stored, and will not be repeated.`, {
      cause,
    });
  } finally {
    clearTimeout(timer);
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
    process.stdout.off('error', onClosedOutput);
  }
}
