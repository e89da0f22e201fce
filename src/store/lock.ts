import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CannotStore } from './cannot-store';

/** A lock that its holder has not refreshed for this long was left by a process that died. */
const STALE_MILLISECONDS = 10_000;
const RETRY_MILLISECONDS = 100;

type Release = () => Promise<void>;

/** Undefined if the lock is held. */
async function tryLock(path: string): Promise<Release | undefined> {
  // Loading the library installs signal handlers, which only work that takes a lock should have.
  const { lock } = await import('proper-lockfile');
  try {
    await mkdir(dirname(path), { recursive: true });
    return await lock(path, {
      realpath: false,
      stale: STALE_MILLISECONDS,
      // A process that was suspended may lose its lock. What it has paid for is still worth storing.
      onCompromised: () => undefined,
    });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
    throw new CannotStore(cause);
  }
}

/** Does the work once no other, in any process, holds the lock of this path. */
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
