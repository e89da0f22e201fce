import { counted } from '../transcript/text';
import { LONGEST_TIMER } from './answer-watch';
import {
  addUsage,
  NO_USAGE,
  type ChatAnswer,
  type ChatModel,
  type ChatRequest,
  type Usage,
} from './chat-model';
import { unlessAborted } from './concurrently';
import {
  costOf,
  describeEstimateBriefly,
  describeMoney,
  describeUsage,
  totalTokens,
  type Prices,
} from './cost';
import { CutPrompt, isLocalFault } from './model-error';
import { Reservations } from './reservations';
import { tokensOfRequest } from './token-estimate';

export const DEFAULT_MAX_OVERRUN = 2;

/**
 * The user is not asked about an overrun below this many tokens, since one long answer can double a
 * small estimate.
 */
const SMALLEST_OVERRUN = 10_000;
/**
 * Input estimates are multiplied by this when a cap is checked, since the server may count more
 * tokens.
 */
const INPUT_MARGIN = 1.25;
/** A request is not sent if a cap leaves its answer fewer tokens than this. */
const SHORTEST_ANSWER = 256;
/** The tokens that are reserved for an answer if its request sets no limit. */
const LONGEST_ANSWER = 16_000;
/**
 * Jobs run in parallel only if each could use this many times its estimate without passing a cap.
 */
const JOB_MARGIN = 5;

export interface BudgetLimits {
  tokens?: number | undefined;
  cost?: number | undefined;
  prices?: Prices | undefined;
  /** The multiple of the estimate at which the user is asked whether to go on. Zero means never. */
  maxOverrun?: number | undefined;
}

export interface BudgetListener {
  /** Called after each request. */
  onSpend?(): void;
  /** Asks the user whether to continue past the estimate. If this is not set, the work stops. */
  approveOverrun?(situation: string): Promise<boolean>;
}

export class BudgetSpent extends Error {
  constructor(
    readonly limit: 'tokens' | 'cost' | 'overrun',
    message: string,
  ) {
    super(message);
  }
}

function scaled({ requests, inputTokens, outputTokens }: Usage, factor: number): Usage {
  return { requests, inputTokens: inputTokens * factor, outputTokens: outputTokens * factor };
}

/**
 * What one command may spend, and has spent. The most that a request could use is set aside before
 * it is sent, so that requests in flight together cannot pass a cap.
 */
export class Budget {
  usage = NO_USAGE;
  /** Unanswered requests report no usage and may still be billed, so their estimates count towards a cap. */
  private unanswered = NO_USAGE;
  private estimate = NO_USAGE;
  /** What an overrun is measured against: the estimate, or the spending that the user last accepted. */
  private accepted = NO_USAGE;
  /** The estimated input of the answered requests, to compare with what the server counted. */
  private estimatedInput = 0;
  private question: Promise<void> | undefined;
  private millisecondsAsking = 0;
  private readonly requests = new Reservations();
  private readonly jobs = new Reservations();

  constructor(
    readonly limits: BudgetLimits,
    private readonly listener: BudgetListener = {},
  ) {
    if (limits.cost !== undefined && !limits.prices)
      throw new Error('A cap on cost needs the prices of tokens.');
  }

  get hasSent(): boolean {
    return this.usage.requests + this.unanswered.requests > 0;
  }

  describe(): string {
    const used = describeUsage(this.usage, this.limits.prices);
    if (this.unanswered.requests === 0) return used;
    return `${used}, besides ${counted(this.unanswered.requests, 'unanswered request')} that may be billed`;
  }

  /**
   * Describes the caps and the overrun limit for the user, or returns undefined if there are none.
   */
  describeLimits(): string | undefined {
    const { maxOverrun = DEFAULT_MAX_OVERRUN } = this.limits;
    const caps = (['tokens', 'cost'] as const).flatMap((cap) => this.describeCap(cap) ?? []);
    const times = maxOverrun === 2 ? 'twice' : `${maxOverrun} times`;
    const sentences = [
      caps.length > 0 && `Untold stops before it passes ${caps.join(' or ')}.`,
      maxOverrun > 0 &&
        `Untold asks again at ${times} the estimate, but not below ${counted(SMALLEST_OVERRUN, 'token')}.`,
    ];
    return sentences.filter(Boolean).join(' ') || undefined;
  }

  /** Adds work that the user has agreed to, with its estimate. */
  expect(estimate: Usage): void {
    this.estimate = addUsage(this.estimate, estimate);
    this.accepted = addUsage(this.accepted, estimate);
  }

  metered(model: ChatModel): ChatModel {
    return { name: model.name, complete: (request, signal) => this.send(model, request, signal) };
  }

  /**
   * Runs a job of many requests. Near a cap, it waits for other jobs to finish, so that the cap
   * does not leave them all unfinished.
   */
  async runJob<Result>(expected: Usage, job: () => Promise<Result>): Promise<Result> {
    const fits = (): boolean =>
      !this.capPassedBy(scaled(addUsage(this.jobs.total, expected), JOB_MARGIN));
    while (!this.jobs.isEmpty && !fits()) await this.jobs.oneEnded();
    return this.jobs.hold(expected, job());
  }

  /** Like `AbortSignal.timeout`, except that the clock stops while the user is being asked. */
  timeout(milliseconds: number): AbortSignal {
    const controller = new AbortController();
    const wait = (length: number): void => {
      const askingBefore = this.millisecondsAsking;
      const onTime = (): void => {
        const owed = Math.min(this.millisecondsAsking - askingBefore, length);
        if (owed > 0) wait(owed);
        else controller.abort(new DOMException('The time is up.', 'TimeoutError'));
      };
      const afterQuestion = (): void => void Promise.allSettled([this.question]).then(onTime);
      setTimeout(afterQuestion, Math.min(length, LONGEST_TIMER)).unref();
    };
    wait(milliseconds);
    return controller.signal;
  }

  private async send(
    model: ChatModel,
    request: ChatRequest,
    signal: AbortSignal,
  ): Promise<ChatAnswer> {
    const input = tokensOfRequest(request);
    const wanted = request.maxTokens ?? LONGEST_ANSWER;
    // Nothing is awaited between the last check and the reservation, or two requests could reserve
    // the same remaining tokens.
    for (;;) {
      signal.throwIfAborted();
      if (this.isOverrun()) await unlessAborted(signal, (this.question ??= this.askToGoOn()));
      else if (this.requests.isEmpty || this.roomForAnswer(input) >= wanted) break;
      else await unlessAborted(signal, this.requests.oneEnded());
    }

    const room = Math.min(wanted, this.roomForAnswer(input));
    if (room < Math.min(wanted, SHORTEST_ANSWER)) throw this.capError(input, SHORTEST_ANSWER);
    const sent = room < wanted ? { ...request, maxTokens: room } : request;
    const answer = await this.requests.hold(
      this.worstCase(input, room),
      this.record(input, model.complete(sent, signal), signal),
    );
    // An answer that the cap cut off says nothing about the model, so it must not be stored as a result.
    if (answer.isTruncated && room < wanted) throw this.capError(input, wanted);
    return answer;
  }

  private async record(
    input: number,
    pending: Promise<ChatAnswer>,
    signal: AbortSignal,
  ): Promise<ChatAnswer> {
    try {
      const answer = await pending;
      this.usage = addUsage(this.usage, answer.usage);
      this.estimatedInput += input;
      return answer;
    } catch (error) {
      if (error instanceof CutPrompt) this.usage = addUsage(this.usage, error.usage);
      // A request that is given up may be billed. A prompt that is refused as too long is not.
      else if (signal.aborted || (isLocalFault(error) && error.fault !== 'context'))
        this.unanswered = addUsage(this.unanswered, {
          requests: 1,
          inputTokens: input,
          outputTokens: 0,
        });
      throw error;
    } finally {
      this.listener.onSpend?.();
    }
  }

  private worstCase(input: number, outputTokens: number): Usage {
    const seen = this.estimatedInput > 0 ? this.usage.inputTokens / this.estimatedInput : 1;
    const inputTokens = Math.ceil(input * Math.max(1, seen) * INPUT_MARGIN);
    return { requests: 1, inputTokens, outputTokens };
  }

  /**
   * The most output tokens that a request can use without passing a cap, counting the requests in
   * flight.
   */
  private roomForAnswer(input: number): number {
    const { tokens = Infinity, cost = Infinity, prices } = this.limits;
    const taken = [this.unanswered, this.requests.total, this.worstCase(input, 0)].reduce(
      addUsage,
      this.usage,
    );
    const moneyLeft = prices ? cost - costOf(taken, prices) : Infinity;
    if (moneyLeft <= 0) return 0;
    const affordable = prices ? (moneyLeft * 1e6) / prices.output : Infinity;
    return Math.floor(Math.min(tokens - totalTokens(taken), affordable));
  }

  private capPassedBy(more: Usage): 'tokens' | 'cost' | undefined {
    const { tokens = Infinity, cost = Infinity, prices } = this.limits;
    const usage = [this.unanswered, more].reduce(addUsage, this.usage);
    if (totalTokens(usage) > tokens) return 'tokens';
    return prices && costOf(usage, prices) >= cost ? 'cost' : undefined;
  }

  private describeCap(cap: 'tokens' | 'cost'): string | undefined {
    const { tokens, cost, prices } = this.limits;
    if (cap === 'tokens') return tokens === undefined ? undefined : counted(tokens, 'token');
    return cost === undefined || !prices ? undefined : describeMoney(cost, prices);
  }

  private capError(input: number, output: number): BudgetSpent {
    const cap = this.capPassedBy(this.worstCase(input, output)) ?? 'cost';
    return new BudgetSpent(
      cap,
      `The budget is spent, after ${this.describe()}: another request could pass the cap of ${this.describeCap(cap) ?? ''}.`,
    );
  }

  private isOverrun(): boolean {
    const { maxOverrun = DEFAULT_MAX_OVERRUN, prices } = this.limits;
    if (maxOverrun === 0 || totalTokens(this.usage) < SMALLEST_OVERRUN) return false;
    const limit = scaled(this.accepted, maxOverrun);
    // Output costs more than input, so the cost can overrun while the tokens do not.
    return (
      totalTokens(this.usage) > totalTokens(limit) ||
      (prices !== undefined && costOf(this.usage, prices) > costOf(limit, prices))
    );
  }

  /** Asks the user once for all waiting requests. After a no, the user is not asked again. */
  private async askToGoOn(): Promise<void> {
    // Requests in flight finish first, since stopping would discard answers that are already being
    // paid for.
    while (!this.requests.isEmpty) await this.requests.oneEnded();
    const situation = `This has used ${this.describe()}, but the estimate for all of it was ${describeEstimateBriefly(this.estimate, this.limits.prices)}.`;
    const askedAt = performance.now();
    const isApproved = await this.listener.approveOverrun?.(situation);
    this.millisecondsAsking += performance.now() - askedAt;
    if (!isApproved) throw new BudgetSpent('overrun', `Stopped. ${situation}`);
    this.accepted = {
      requests: this.usage.requests,
      inputTokens: Math.max(this.accepted.inputTokens, this.usage.inputTokens),
      outputTokens: Math.max(this.accepted.outputTokens, this.usage.outputTokens),
    };
    this.question = undefined;
  }
}
