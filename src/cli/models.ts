import { createInterface } from 'node:readline/promises';
import {
  Budget,
  BudgetSpent,
  CannotStore,
  connectToEndpoint,
  describeProposal,
  endpointFromEnvironment,
  isLoopback,
  showRequest,
} from '../api';
import type { ModelProvider } from '../api/models';
import type { Proposal } from '../api/proposal';
import type { WorkOptions } from '../models/concurrently';
import { messageOf } from '../transcript/text';
import type { JudgeOptions } from './options';
import { EXIT_FAILURE, note, print, printJson } from './output';

const MILLISECONDS_BETWEEN_TOTALS = 5000;

const HOW_TO_GO_ON: Record<BudgetSpent['limit'] | 'time', string> = {
  tokens: 'To go on, run the command again, or raise --max-total-tokens.',
  cost: 'To go on, run the command again, or raise --max-cost.',
  time: 'To go on, run the command again, or raise --max-minutes.',
  overrun: 'To go on, run the command again with a higher --max-overrun, or with --max-overrun 0.',
};

// A process runs one command, so all of its steps share one provider, one budget and one clock.
let provider: Promise<ModelProvider> | undefined;
let budget: Budget | undefined;
let deadline: AbortSignal | undefined;

/**
 * Ends a dry run before the steps that would need a model's answers. It is not reported as an
 * error.
 */
export class DryRunEnded extends Error {}

export function providerOf({ requestTimeout }: JudgeOptions): Promise<ModelProvider> {
  const timeoutSeconds = requestTimeout === 0 ? undefined : requestTimeout;
  provider ??= connectToEndpoint(endpointFromEnvironment(), { timeoutSeconds, onNotice: note });
  return provider;
}

/** Without a terminal, the answer is no. */
export async function ask(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal: false,
  });
  // Ctrl+C and the end of the input count as a no. Otherwise the question would wait for ever.
  const close = (): void => terminal.close();
  process.once('SIGINT', close).once('SIGTERM', close);
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  try {
    const answer = await Promise.race([terminal.question(`${question} [y/N] `), closed]);
    return /^y(?:es)?$/i.test(answer.trim());
  } finally {
    process.off('SIGINT', close).off('SIGTERM', close);
    terminal.close();
  }
}

function createBudget(options: JudgeOptions): Budget {
  const { maxTotalTokens: tokens, maxCost: cost, maxOverrun, currency } = options;
  if (cost !== undefined && !options.prices)
    throw new Error(
      '--max-cost needs the prices of tokens. Add --prices, such as --prices 2.5,10.',
    );
  const prices = options.prices && { ...options.prices, currency };
  let shownAt = -Infinity;
  const created: Budget = new Budget(
    { tokens, cost, prices, maxOverrun },
    {
      onSpend() {
        if (!created.hasSent || performance.now() - shownAt < MILLISECONDS_BETWEEN_TOTALS) return;
        shownAt = performance.now();
        note(`So far: ${created.describe()}.`);
      },
      approveOverrun: (situation) => ask(`${situation} Go on?`),
    },
  );
  return created;
}

export function budgetOf(options: JudgeOptions): Budget {
  return (budget ??= createBudget(options));
}

/** Says what the command spent, however it ended. */
export function reportSpending(): void {
  if (budget?.hasSent) note(`This used ${budget.describe()}.`);
}

/** Throws unless the data stays on this machine, or the user agrees to send it. */
export async function confirmSending(url: URL, { yes }: JudgeOptions): Promise<void> {
  if (!yes && !isLoopback(url) && !(await ask('Go ahead?')))
    throw new Error('Nothing was sent. Add --yes to agree, or --show-request to see a request.');
}

/** Says what will be sent and has the user agree. Returns false on a dry run, when nothing may be sent. */
export async function confirmProposal(proposal: Proposal, options: JudgeOptions): Promise<boolean> {
  const { url } = endpointFromEnvironment();
  const [summary = '', ...details] = describeProposal(proposal, budgetOf(options));
  if (options.showRequest) {
    for (const sample of await proposal.samples()) {
      if (options.json) printJson({ model: sample.model, ...sample.request });
      else print(`${showRequest(sample)}\n`);
    }
  }
  note(`This ${options.dryRun ? 'would send' : 'sends'} log text to ${url.origin}: ${summary}`);
  for (const line of details) note(`  ${line}`);
  if (!options.prices) note('  For the cost in money, add --prices.');
  if (options.dryRun) {
    note(`Nothing was sent.${options.showRequest ? '' : ' To see a request, add --show-request.'}`);
    return false;
  }
  if (proposal.estimate.requests > 0) await confirmSending(url, options);
  return true;
}

interface CancelOptions {
  concurrency: number;
  maxMinutes?: number;
  agent?: string;
  agentVersion?: string;
  /** False for work that stores nothing. */
  isStored?: boolean;
}

function describeKept({ agent, agentVersion }: CancelOptions): string {
  return agent !== undefined && agentVersion === undefined
    ? "Finished work is stored. To reuse your agent's rollouts, add the --agent-version shown above."
    : 'Finished work is stored, and will not be repeated.';
}

/** Runs work that Ctrl+C, a signal or the clock cancels. Whatever stops it, what it stored is kept. */
export async function cancellable<Result>(
  options: CancelOptions,
  task: (work: WorkOptions) => Promise<Result>,
): Promise<Result> {
  const { concurrency, maxMinutes } = options;
  const interrupt = new AbortController();
  const cancel = (): void => {
    if (interrupt.signal.aborted) process.exit(EXIT_FAILURE);
    interrupt.abort(new Error('Cancelled.'));
  };
  const onClosedOutput = (): void =>
    note('Nothing more can be printed. The work goes on, and its results are stored.');
  if (maxMinutes !== undefined) deadline ??= budget?.timeout(maxMinutes * 60_000);
  const signal = AbortSignal.any([interrupt.signal, ...(deadline ? [deadline] : [])]);
  // These handlers stay until the work has stopped, or the lock library's own would end the process
  // at once.
  process.on('SIGINT', cancel).on('SIGTERM', cancel);
  process.stdout.once('error', onClosedOutput);
  try {
    return await task({ concurrency, signal });
  } catch (cause) {
    if (cause instanceof CannotStore) throw cause;
    const isTimeUp = deadline?.aborted && cause === deadline.reason;
    const limit = cause instanceof BudgetSpent ? cause.limit : isTimeUp && 'time';
    const advice = limit ? ` ${HOW_TO_GO_ON[limit]}` : '';
    const kept = options.isStored === false ? '' : ` ${describeKept(options)}`;
    throw new Error(`${messageOf(cause)}${kept}${advice}`, { cause });
  } finally {
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
    process.stdout.off('error', onClosedOutput);
  }
}
