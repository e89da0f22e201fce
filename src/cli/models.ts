import { createInterface } from 'node:readline/promises';
import { Budget } from '../models/budget';
import type { ChatModel } from '../models/chat-model';
import type { Pace } from '../models/concurrently';
import { endpointFromEnvironment, isLoopback } from '../models/endpoint';
import type { Probe } from '../study/dossier';
import { judgeRuns, unjudged } from '../study/judging';
import type { RunRef } from '../study/refs';
import type { JudgeTask } from '../study/store/shelves';
import type { Study } from '../study/study';
import { counted, messageOf } from '../transcript/text';
import type { AnalysisOptions } from './options';
import { fail, note } from './output';

const models = new Map<string, Promise<ChatModel>>();

/** The client takes a while to load, and most commands never need it. */
async function connect(name: string): Promise<ChatModel> {
  const { OpenAiModel } = await import('../models/openai-model');
  return new OpenAiModel(name, endpointFromEnvironment());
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
export async function confirmRequests(
  what: string,
  options: AnalysisOptions & { dryRun?: boolean },
): Promise<boolean> {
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

/** Has the judge, if there is one, do what it has not done yet. Returns the probe to use. */
export async function judgeIfAsked(
  study: Study,
  refs: readonly RunRef[],
  tasks: readonly JudgeTask[],
  options: AnalysisOptions,
  budget = new Budget({}),
): Promise<Probe> {
  const model = options.judgeModel;
  if (model === undefined) return { kind: 'offline' };
  const waiting = await unjudged(study, refs, tasks, model);
  if (waiting.length > 0) {
    const maySend = await confirmRequests(
      `${counted(waiting.length, 'request')} to ${model}`,
      options,
    );
    if (!maySend) return { kind: 'judge', model };
    const judge = budget.metered(await modelNamed(model));
    let done = 0;
    await paced(options, (pace) =>
      judgeRuns(study, waiting, judge, pace, ({ ref, dropped, failure }) => {
        const where = `[${++done}/${waiting.length}] ${ref.log} run ${ref.run}`;
        if (failure !== undefined) fail(`${where}: ${failure}`);
        else
          note(
            `${where}: judged${dropped > 0 ? `; ${counted(dropped, 'label')} dropped for a quote not in the run` : ''}`,
          );
      }),
    );
  }
  return { kind: 'judge', model };
}
