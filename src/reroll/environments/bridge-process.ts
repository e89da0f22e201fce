import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import * as z from 'zod/v4';
import { tryParseJson } from '../../transcript/json';
import { excerpt } from '../../transcript/text';
import { environmentWith, EpisodeError } from './environment';

/** The environment variables that Python needs to find its packages and a benchmark's data. */
const PYTHON_VARIABLES = [
  ...['PYTHONPATH', 'PYTHONHOME', 'PYTHONUSERBASE', 'PYTHONUTF8', 'VIRTUAL_ENV', 'CONDA_PREFIX'],
  ...['PYENV_ROOT', 'PYENV_VERSION', 'LD_LIBRARY_PATH', 'DYLD_LIBRARY_PATH', 'TAU2_DATA_DIR'],
];

const response = z.object({
  id: z.number(),
  answer: z.unknown().optional(),
  missing: z.string().optional(),
  error: z.string().optional(),
});

interface Waiter {
  resolve(answer: unknown): void;
  reject(error: Error): void;
}

/** One Python process that runs the bridge. */
export class BridgeProcess {
  /** How many episodes it holds. */
  load = 0;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiters = new Map<number, Waiter>();
  private readonly ended: Promise<void>;
  private failure: Error | undefined;
  private nextId = 0;
  private lastOutput = '';

  constructor(
    private readonly python: string,
    script: string,
    variables: readonly string[],
  ) {
    // The benchmark is given no API keys, and runs in the temporary folder so that it cannot pick
    // up the user's files.
    const env = {
      ...environmentWith([...PYTHON_VARIABLES, ...variables]),
      LITELLM_LOCAL_MODEL_COST_MAP: 'True',
    };
    this.child = spawn(python, ['-B', script], { env, cwd: tmpdir(), windowsHide: true });
    createInterface(this.child.stdout).on('line', (line) => this.settle(line));
    this.child.stderr.on(
      'data',
      (chunk) => (this.lastOutput = (this.lastOutput + String(chunk)).slice(-300)),
    );
    // A failed write means that the process has gone, which is reported below.
    this.child.stdin.on('error', () => undefined);
    this.ended = new Promise((resolve) => {
      const stop = (message: string): void => {
        this.failure ??= new Error(message);
        for (const waiter of this.waiters.values()) waiter.reject(this.failure);
        resolve();
      };
      this.child.on('error', ({ message }) =>
        stop(
          `Python cannot be started (${message}). Name an interpreter that has the benchmark installed.`,
        ),
      );
      this.child.on('close', (code, signal) =>
        stop(
          `The bridge to ${python} stopped (${signal ?? `exit ${code ?? ''}`}). ${excerpt(this.lastOutput, 300)}`,
        ),
      );
    });
  }

  ask(request: object): Promise<unknown> {
    if (this.failure) return Promise.reject(this.failure);
    const id = this.nextId++;
    this.child.stdin.write(`${JSON.stringify({ id, ...request })}\n`);
    return new Promise((resolve, reject) => this.waiters.set(id, { resolve, reject }));
  }

  stop(): Promise<void> {
    this.child.kill('SIGKILL');
    return this.ended;
  }

  private settle(line: string): void {
    // Lines that are not responses are ignored, since Python's start-up may print some.
    const { id = -1, answer, missing, error } = response.safeParse(tryParseJson(line)).data ?? {};
    const waiter = this.waiters.get(id);
    this.waiters.delete(id);
    if (missing !== undefined) {
      waiter?.reject(
        new Error(
          `${this.python} has no package ${missing}. Install the benchmark there, or name the interpreter that has it.`,
        ),
      );
    } else if (error !== undefined) {
      waiter?.reject(new EpisodeError(`The benchmark failed: ${excerpt(error, 400)}`));
    } else {
      waiter?.resolve(answer);
    }
  }
}
