import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CannotStore } from './cannot-store';

/** A lock that its holder has not refreshed for this long was left by a process that died. */
const STALE_MILLISECONDS = 10_000;
const RETRY_MILLISECONDS = 100;

type Release = () => Promise<void>;

/** Takes the lock, or returns undefined if it is already held. */
async function tryLock(path: string): Promise<Release | undefined> {
  // The library is loaded only when a lock is needed, because loading it installs signal handlers.
  const { lock } = await import('proper-lockfile');
  try {
    await mkdir(dirname(path), { recursive: true });
    return await lock(path, {
      realpath: false,
      stale: STALE_MILLISECONDS,
      // A suspended process may lose its lock. It carries on, so that results that were paid for
      // are stored.
      onCompromised: () => undefined,
    });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
    throw new CannotStore(cause);
  }
}

/**
 * Waits until no one in any process holds the lock on this path, then holds it while the work runs.
 */
export async function withLock<Result>(
  path: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  let release = await tryLock(path);
  while (!release) {
    await setTimeout(RETRY_MILLISECONDS);
    signal.throwIfAborted();
    release = await tryLock(path);
  }
  try {
    return await work();
  } finally {
    // A lock that cannot be removed goes stale by itself.
    await release().catch(() => undefined);
  }
}
