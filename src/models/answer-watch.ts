import { counted } from '../transcript/text';
import { ModelError } from './model-error';

const DEFAULT_TIMEOUT_SECONDS = 3600;
export const LONGEST_TIMER = 2 ** 31 - 1;
/**
 * How long to wait before telling the user of a delay: for the model's first answer, and for later
 * ones.
 */
const NOTICE_SECONDS = { first: 15, later: 300 };
/** How long to wait for the server's list of models before deciding that it will never answer. */
const PING_SECONDS = 45;

export interface WaitOptions {
  /** The longest wait for one answer. When the user sets it, no request is given up sooner. */
  timeoutSeconds?: number | undefined;
  /** Tells the user of a long silence. */
  onNotice?: (text: string) => void;
}

/** Waits for a model's answers, and tells a slow model from a server that will never answer. */
export class AnswerWatch {
  private hasAnswered = false;
  private hasNoticed = false;
  private failure: ModelError | undefined;

  /** @param ping Settles once the server responds in any way. */
  constructor(
    private readonly who: string,
    private readonly ping: (signal: AbortSignal) => Promise<unknown>,
    private readonly options: WaitOptions,
  ) {}

  async waitFor<Answer>(
    send: (signal: AbortSignal) => Promise<Answer>,
    cancel: AbortSignal,
  ): Promise<Answer> {
    if (this.failure) throw this.failure;
    const wait = new AbortController();
    const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = this.options;
    const noticeSeconds = NOTICE_SECONDS[this.hasAnswered ? 'later' : 'first'];
    after(timeoutSeconds, wait.signal, () =>
      wait.abort(this.silence(`for ${counted(timeoutSeconds, 'second')}`)),
    );
    after(noticeSeconds, wait.signal, () => this.onSilence(noticeSeconds, wait));
    try {
      const answer = await send(AbortSignal.any([cancel, wait.signal]));
      this.hasAnswered = true;
      this.hasNoticed = false;
      return answer;
    } catch (error) {
      wait.signal.throwIfAborted();
      // Later requests fail at once. Otherwise each rollout of a batch would wait for its own time
      // limit.
      if (isTimeUp(cancel) && this.hasNoticed && !this.hasAnswered)
        this.failure = this.silence('until the time was up');
      throw error;
    } finally {
      wait.abort();
    }
  }

  private onSilence(seconds: number, wait: AbortController): void {
    if (!this.hasNoticed)
      this.options.onNotice?.(
        `No answer from ${this.who} after ${seconds} seconds. Still waiting.`,
      );
    this.hasNoticed = true;
    if (this.hasAnswered || this.options.timeoutSeconds !== undefined) return;

    const pinged = new AbortController();
    const pending = AbortSignal.any([wait.signal, pinged.signal]);
    const stop = (): void => pinged.abort();
    this.ping(pending).then(stop, stop);
    after(PING_SECONDS, pending, () => {
      const detail = `for ${seconds + PING_SECONDS} seconds, even when asked for its list of models`;
      if (!this.hasAnswered) wait.abort(this.silence(detail));
    });
  }

  private silence(howLong: string): ModelError {
    return new ModelError(
      this.hasAnswered ? 'timeout' : 'silent',
      this.who,
      `nothing came ${howLong}`,
    );
  }
}

/** Acts after a time, unless the signal aborts first. */
function after(seconds: number, unless: AbortSignal, act: () => void): void {
  const timer = setTimeout(act, Math.min(seconds * 1000, LONGEST_TIMER));
  unless.addEventListener('abort', () => clearTimeout(timer), { once: true });
}

function isTimeUp({ reason }: AbortSignal): boolean {
  return reason instanceof Error && reason.name === 'TimeoutError';
}
