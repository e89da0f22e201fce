import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';

export const DEFAULT_CONCURRENCY = 4;

export interface WorkOptions {
  concurrency: number;
  signal: AbortSignal;
}

/** Works through the items. The first failure cancels the rest, and is thrown once all have stopped. */
export async function concurrently<Item>(
  items: readonly Item[],
  options: WorkOptions,
  work: (item: Item, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([options.signal, failure.signal]);
  setMaxListeners(0, signal);
  const queue = new PQueue({ concurrency: options.concurrency });
  const attempt = async (item: Item): Promise<void> => {
    try {
      if (!signal.aborted) await work(item, signal);
    } catch (error) {
      failure.abort(error);
    }
  };
  await queue.addAll(items.map((item) => () => attempt(item)));
  signal.throwIfAborted();
}

/** Waits for work that cannot be cancelled, but rejects as soon as the signal aborts. */
export async function unlessAborted<Result>(
  signal: AbortSignal,
  work: Promise<Result> | Result,
): Promise<Result> {
  const settled = new AbortController();
  const aborted = new Promise<never>((_, reject) => {
    const giveUp = (): void => reject(signal.reason as Error);
    signal.addEventListener('abort', giveUp, { signal: settled.signal });
    if (signal.aborted) giveUp();
  });
  try {
    return await Promise.race([aborted, work]);
  } finally {
    settled.abort();
  }
}
