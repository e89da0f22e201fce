import spawn from 'cross-spawn';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { onExit } from 'signal-exit';

const IS_WINDOWS = process.platform === 'win32';

/** How long a program gets to exit after its input is closed, and after each signal. */
const GRACE_MILLISECONDS = 1000;

/** A program and the processes that it starts. They end together, at the latest when Untold does. */
export class ProcessTree {
  /** Says how the program ended, once its output has been read. */
  readonly ended: Promise<string>;

  private constructor(readonly child: ChildProcessWithoutNullStreams) {
    const forget = onExit(() => this.kill('SIGKILL'));
    const closed = new Promise((resolve) => child.once('close', resolve));
    this.ended = new Promise<string>((resolve) => {
      child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code ?? ''}`));
    }).then(async (how) => {
      // Child processes that are still running would keep the output pipes open, so they are
      // killed.
      this.kill('SIGKILL');
      forget();
      await Promise.race([closed, grace()]);
      child.stdout.destroy();
      child.stderr.destroy();
      return how;
    });
    // A failed write means that the program has gone, which `ended` reports.
    child.stdin.on('error', () => undefined);
  }

  /** Rejects if the program cannot be started. No shell reads the arguments. */
  static async start(
    [program = '', ...args]: readonly string[],
    options: { cwd: string; env: NodeJS.ProcessEnv },
  ): Promise<ProcessTree> {
    // A detached program leads a process group, which can be signalled as a whole.
    const child = spawn(program, args, { ...options, detached: !IS_WINDOWS, windowsHide: true });
    await once(child, 'spawn');
    // On Windows, a missing program is reported only after a shell has started and failed.
    child.on('error', (error) => child.emit('exit', 1, error.message));
    return new ProcessTree(child as ChildProcessWithoutNullStreams);
  }

  /** Closes the program's input, and then signals it until it ends. */
  async stop(): Promise<void> {
    this.child.stdin.end();
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (await Promise.race([this.ended, grace()])) return;
      this.kill(signal);
    }
    await Promise.race([this.ended, grace()]);
  }

  private kill(signal: NodeJS.Signals): void {
    const { pid, exitCode } = this.child;
    if (pid === undefined) return;
    if (IS_WINDOWS) {
      // An exited program is not killed, because Windows may have reused its process id.
      if (exitCode === null) spawn.sync('taskkill', ['/pid', String(pid), '/T', '/F']);
      return;
    }
    try {
      process.kill(-pid, signal);
    } catch {
      // No process of the group is left.
    }
  }
}

function grace(): Promise<undefined> {
  return setTimeout(GRACE_MILLISECONDS, undefined, { ref: false });
}
