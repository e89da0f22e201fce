import * as analysis from './queries/analysis';
import * as identity from './queries/identity';
import * as logs from './queries/logs';
import * as questions from './queries/questions';
import * as rollouts from './queries/rollouts';
import * as runs from './queries/runs';
import * as tools from './queries/tools';
import * as views from './queries/views';
import { OpenLogs } from './workers/open-logs';
import { Thread } from './workers/thread';

const QUERIES = {
  ...logs,
  ...runs,
  ...identity,
  ...analysis,
  ...questions,
  ...rollouts,
  ...tools,
  ...views,
};

type Bound<Query> = Query extends (open: OpenLogs, ...values: infer Values) => infer Result
  ? (...values: Values) => Promise<Awaited<Result>>
  : never;

/**
 * Answers questions about the open logs, with one method for each function in `queries/`. It never
 * writes or calls a model, and all that it takes and gives can cross between threads.
 */
export type LogService = { [Name in keyof typeof QUERIES]: Bound<(typeof QUERIES)[Name]> };

/** A service that works on the calling thread, which suits a command that has nothing else to do. */
export function createLogService(workerScript: string, { isInteractive = false } = {}): LogService {
  const open = new OpenLogs(workerScript, isInteractive);
  const queries = QUERIES as Record<string, (open: OpenLogs, ...values: never[]) => unknown>;
  const methods = Object.entries(queries).map(([name, query]) => [
    name,
    async (...values: never[]) => await query(open, ...values),
  ]);
  return Object.fromEntries(methods) as LogService;
}

/** A service on a thread of its own, so that an editor never waits for it. */
export function startLogService(workerScript: string): Thread<LogService> {
  return new Thread(workerScript, 'service');
}
