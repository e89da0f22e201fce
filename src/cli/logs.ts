import { dirname, join, resolve } from 'node:path';
import type { LogInfo, RunEntry } from '../analysis/summaries/log-summary';
import {
  configPathFor,
  createLogService,
  describeRename,
  describeStoreProblems,
  entriesOf,
  findConfig,
  findUnknownTools,
  isFolder,
  logsIn,
  NOT_UNDERSTOOD_ADVICE,
  notUnderstoodLines,
  openWithResults,
  readConfigFile,
  sampleOf,
} from '../api';
import type { LogService } from '../api/service';
import { groupBy } from '../transcript/group-by';
import { refKey, type RunRef } from '../transcript/refs';
import { runTitle, type Outcome, type Run } from '../transcript/run';
import { counted, excerpt, messageOf } from '../transcript/text';
import type { LogOptions } from './options';
import { fail, note } from './output';

export interface Log extends LogInfo {
  path: string;
  entries: RunEntry[];
}

const MOST_DAMAGE_SHOWN = 20;
const MOST_UNKNOWN_TOOLS_SHOWN = 3;

function noteNotUnderstood(path: string, { notUnderstood }: LogInfo): void {
  if (notUnderstood.length === 0) return;
  note(`${path}: Untold does not understand some of this log. ${NOT_UNDERSTOOD_ADVICE}`);
  for (const line of notUnderstoodLines(notUnderstood)) note(`  ${line}`);
}

export function configOf(log: string, given: string | undefined): string | undefined {
  return given ?? findConfig(dirname(log)) ?? findConfig('.');
}

/** The file that a log is opened with, or else the place for a new one. */
export function configToEdit(log: string, given: string | undefined): string {
  return configOf(log, given) ?? configPathFor(log);
}

async function noteUnknownTools(
  service: LogService,
  logs: readonly string[],
  given: string | undefined,
): Promise<void> {
  for (const config of new Set(logs.flatMap((log) => configOf(log, given) ?? []))) {
    const unknown = await findUnknownTools(service, logs, readConfigFile(config));
    for (const { line, message } of unknown.slice(0, MOST_UNKNOWN_TOOLS_SHOWN))
      note(`untold: ${config}:${line}: ${message}`);
    const others = unknown.length - MOST_UNKNOWN_TOOLS_SHOWN;
    if (others > 0) note(`untold: ${config}: The same goes for ${counted(others, 'other tool')}.`);
  }
}

export async function openLog(
  service: LogService,
  path: string,
  config: string | undefined,
): Promise<Log[]> {
  try {
    const { renamedFrom } = await openWithResults(service, path, configOf(path, config));
    if (renamedFrom !== undefined) note(`${path}: ${describeRename(renamedFrom)}`);
    const info = await service.info(path);
    const { damage } = info;
    for (const { line, message } of damage.slice(0, MOST_DAMAGE_SHOWN))
      fail(`${path}:${line}: ${message}`);
    if (damage.length > MOST_DAMAGE_SHOWN)
      fail(`${path}: ${damage.length - MOST_DAMAGE_SHOWN} more parts cannot be read.`);
    noteNotUnderstood(path, info);
    for (const message of describeStoreProblems(info.storeProblems)) note(`${path}: ${message}`);
    return [{ path, ...info, entries: await entriesOf(service, path) }];
  } catch (error) {
    fail(`${path}: ${messageOf(error)}`);
    return [];
  }
}

function filesOf(path: string): string[] {
  if (!isFolder(path)) return [path];
  const files = logsIn(path, (folder, error) => fail(`${folder}: ${messageOf(error)}`));
  if (files.length === 0) throw new Error(`${path} holds no file that could be a log.`);
  return files;
}

/** A whole number that is a position in the log is taken as one, even if some run has it as its id. */
function positionOf(log: Log, run: string): number {
  const isNumber = /^\d{1,9}$/.test(run);
  const named = log.entries.filter(({ id }) => id === run).map(({ position }) => position);
  const lastPosition = log.entries.at(-1)?.position ?? -1;
  if (isNumber && (Number(run) <= lastPosition || named.length === 0)) return Number(run);
  const [position, ...others] = named;
  if (position === undefined)
    throw new Error(`${log.path} has no run with the id ${excerpt(run)}.`);
  if (others.length > 0)
    throw new Error(
      `Runs ${excerpt(named.join(', '))} all have that id. Give one of these positions.`,
    );
  return position;
}

/** A command's action: opens the logs, reports whatever cannot be read, and works on the rest. */
export function withLogs<Options extends LogOptions>(
  work: (service: LogService, logs: Log[], options: Options) => Promise<void> | void,
): (paths: string[], options: Options) => Promise<void> {
  return async (paths, options) => {
    const service = createLogService(join(__dirname, 'worker.js'));
    try {
      await service.setMasking(options.mask ?? true);
      const logs: Log[] = [];
      const files = paths.flatMap(filesOf);
      for (const [path] of groupBy(files, (file) => resolve(file)).values())
        logs.push(...(await openLog(service, path, options.config)));
      await noteUnknownTools(service, pathsOf(logs), options.config);
      const [first] = logs;
      if (!('run' in options)) await work(service, logs, options);
      // `--run` refers to the first log, so nothing is done if that one failed to open.
      else if (first && first.path === files[0])
        await work(service, logs, { ...options, run: positionOf(first, String(options.run)) });
    } finally {
      await service.stopWorkers();
    }
  };
}

export function refsOf(logs: readonly Log[], ...only: Outcome[]): RunRef[] {
  return logs.flatMap(({ path, entries }) =>
    entries
      .filter(({ outcome }) => only.length === 0 || only.includes(outcome))
      .map(({ position }) => ({ log: path, run: position })),
  );
}

/** The runs that `--run` or `--sample` chooses, or else all. */
export function chosenRuns(
  logs: readonly Log[],
  { run, sample }: { run?: number; sample?: number },
): RunRef[] {
  if (run !== undefined) return logs.slice(0, 1).map(({ path }) => ({ log: path, run }));
  return sample === undefined ? refsOf(logs) : sampleOf(refsOf(logs), sample);
}

export function pathsOf(logs: readonly Log[]): string[] {
  return logs.map(({ path }) => path);
}

export function describeRun(ref: RunRef, run: Run): string {
  const title = run.task === undefined && run.id === undefined ? [] : [excerpt(runTitle(run))];
  const about = [...title, ...(run.outcome === 'ungraded' ? [] : [run.outcome])];
  return `${ref.log} run ${ref.run}${about.length > 0 ? `: ${about.join(', ')}` : ''}`;
}

/** Gives the fields that name a run in a JSON row. */
export function runFields(logs: readonly Log[]): (ref: RunRef) => RunRef & { id: string | null } {
  const ids = new Map(
    logs.flatMap(({ path, entries }) =>
      entries.map(({ position, id }) => [refKey({ log: path, run: position }), id] as const),
    ),
  );
  return (ref) => ({ ...ref, id: ids.get(refKey(ref)) ?? null });
}
