import { createBirpc, type BirpcReturn } from 'birpc';
import { parentPort, Worker } from 'node:worker_threads';
import { messageOf } from '../../transcript/text';

/** The type of an object when it is called from another thread: every method returns a promise. */
export type Promised<Api> = {
  [Name in keyof Api]: Api[Name] extends (...values: infer Values) => infer Result
    ? (...values: Values) => Promise<Awaited<Result>>
    : never;
};

/** An object that lives on another thread. If that thread dies, every call to it fails. */
export class Thread<Api extends object> {
  readonly api: Promised<Api>;
  hasStopped = false;
  private readonly worker: Worker;

  constructor(script: string, role: 'service' | 'pool') {
    const worker = new Worker(script, { workerData: role });
    const remote: BirpcReturn<Api> = createBirpc<Api>(
      {},
      {
        post: (message) => worker.postMessage(message),
        on: (listener) => worker.on('message', listener),
        timeout: -1,
      },
    );
    const close = (message: string): void => {
      this.hasStopped = true;
      remote.$close(new Error(message));
    };
    worker.on('error', (error) =>
      close(`The analysis stopped (${messageOf(error)}). Open the log again.`),
    );
    worker.on('exit', () => close('The log was closed.'));
    this.worker = worker;
    this.api = remote as Promised<Api>;
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }
}

/** Runs in the worker thread, and answers the parent thread's calls. */
export function serve(api: object): void {
  createBirpc(api, {
    bind: 'functions',
    post: (message) => parentPort?.postMessage(message),
    on: (listener) => parentPort?.on('message', listener),
  });
}
