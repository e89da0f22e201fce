import { createInterface } from 'node:readline/promises';
import type { ChatModel } from '../models/chat-model';
import type { Pace } from '../models/concurrently';
import { endpointFromEnvironment, isLoopback } from '../models/endpoint';
import type {} from '../store/collections';
import { messageOf } from '../transcript/text';
import type { AnalysisOptions } from './options';
import { note } from './output';

const models = new Map<string, Promise<ChatModel>>();

function requestTimeout(): number | undefined {
  const text = process.env.UNTOLD_REQUEST_TIMEOUT?.trim();
  if (!text) return undefined;
  if (!(Number(text) > 0))
    throw new Error('UNTOLD_REQUEST_TIMEOUT must be a number of seconds, such as 900.');
  return Number(text);
}

/** The client takes a while to load, and most commands never need it. */
async function connect(name: string): Promise<ChatModel> {
  const { OpenAiModel } = await import('../models/openai-model');
  return new OpenAiModel(name, endpointFromEnvironment(), {
    timeoutSeconds: requestTimeout(),
    onNotice: note,
  });
}

/** One object for each name, so that what is learnt of a model's quirks is learnt once. */
export function modelNamed(name: string): Promise<ChatModel> {
  const model = models.get(name) ?? connect(name);
  models.set(name, model);
  return model;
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
  { yes }: AnalysisOptions,
): Promise<void> {
  note(plan);
  if (!yes && !isOnThisMachine && !(await ask('Go ahead?')))
    throw new Error('Nothing was sent. Add --yes to agree.');
}

/** Returns false on a dry run, when nothing may be sent. */
export async function confirmRequests(what: string, options: AnalysisOptions): Promise<boolean> {
  const { url } = endpointFromEnvironment();
  if (options.dryRun) note(`This would send log text to ${url.origin}: ${what}.`);
  else await confirm(`This sends log text to ${url.origin}: ${what}.`, isLoopback(url), options);
  return !options.dryRun;
}

/** Runs work that Ctrl+C, a signal or the clock cancels. Whatever stops it, what it stored is kept. */
export async function paced(
  { concurrency, maxMinutes }: { concurrency: number; maxMinutes?: number },
  work: (pace: Pace) => Promise<void>,
): Promise<void> {
  const interrupt = new AbortController();
  const cancel = (): void => interrupt.abort(new Error('Cancelled.'));
  const timer =
    maxMinutes &&
    setTimeout(
      () => interrupt.abort(new Error('The time is up.')),
      Math.min(maxMinutes * 60_000, 2 ** 31 - 1),
    );
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    await work({ concurrency, signal: interrupt.signal });
  } catch (cause) {
    throw new Error(`${messageOf(cause)} Finished work is stored, and will not be repeated.`, {
      cause,
    });
  } finally {
    clearTimeout(timer);
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
  }
}
