import { counted } from '../transcript/text';
import { addUsage, NO_USAGE, type ChatModel, type Usage } from './chat-model';

/** Prices are in any one currency, for a million tokens. */
export interface Prices {
  input: number;
  output: number;
}

export interface BudgetLimits {
  tokens?: number | undefined;
  cost?: number | undefined;
  prices?: Prices | undefined;
}

/** Work may use this many times what it was expected to. */
const OVERRUN = 5;

export function costOf({ inputTokens, outputTokens }: Usage, prices: Prices): number {
  return (inputTokens * prices.input + outputTokens * prices.output) / 1e6;
}

export function describeUsage(usage: Usage, prices: Prices | undefined): string {
  const cost = prices ? `, costing ${costOf(usage, prices).toFixed(2)}` : '';
  return `${counted(usage.requests, 'request')} and ${counted(usage.inputTokens + usage.outputTokens, 'token')}${cost}`;
}

export class BudgetSpent extends Error {}

/** What a batch has spent. Once that reaches a limit, no further request is sent. */
export class Budget {
  usage = NO_USAGE;
  /** The work under way, with what each is expected to use. */
  private readonly running = new Map<Promise<unknown>, Usage>();

  constructor(readonly limits: BudgetLimits) {
    if (limits.cost !== undefined && !limits.prices)
      throw new Error('A cap on cost needs the prices of tokens.');
  }

  describe(): string {
    return describeUsage(this.usage, this.limits.prices);
  }

  metered(model: ChatModel): ChatModel {
    return {
      name: model.name,
      complete: async (request, signal) => {
        if (this.isReachedBy(this.usage))
          throw new BudgetSpent(`The budget is spent, after ${this.describe()}.`);
        const answer = await model.complete(request, signal);
        this.usage = addUsage(this.usage, answer.usage);
        return answer;
      },
    };
  }

  /** Near a limit, work waits for other work to end, so that the limit does not cut all of it short. */
  async afford<Result>(expected: Usage, work: () => Promise<Result>): Promise<Result> {
    const fits = (): boolean => {
      const { inputTokens, outputTokens } = [...this.running.values()].reduce(addUsage, expected);
      const atWorst = {
        requests: 0,
        inputTokens: OVERRUN * inputTokens,
        outputTokens: OVERRUN * outputTokens,
      };
      return !this.isReachedBy(addUsage(this.usage, atWorst));
    };
    while (this.running.size > 0 && !fits())
      await Promise.race(this.running.keys()).catch(() => undefined);
    const started: Promise<Result> = work().finally(() => this.running.delete(started));
    this.running.set(started, expected);
    return started;
  }

  private isReachedBy(usage: Usage): boolean {
    const { tokens = Infinity, cost = Infinity, prices } = this.limits;
    return (
      usage.inputTokens + usage.outputTokens >= tokens ||
      (prices !== undefined && costOf(usage, prices) >= cost)
    );
  }
}
