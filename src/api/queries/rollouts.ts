import type { OpenLog } from '../../analysis/open-log';
import { inSlices } from '../../analysis/slices';
import type { ToolResult, ToolsByParty } from '../../reroll/environments/environment';
import { ToolInference } from '../../reroll/environments/inferred-tools';
import { CallIndex, type AskedCall, type LikeCall } from '../../reroll/environments/like-calls';
import { Recordings, type UniqueLookups } from '../../reroll/environments/recordings';
import { logOfRollouts } from '../../reroll/export';
import type { RolloutRecord } from '../../reroll/results';
import type { Rollout } from '../../reroll/rollout';
import { isOutOfDate, ROLLOUTS, withoutRetried } from '../../reroll/stored-rollouts';
import type { Stored } from '../../store/store';
import { groupBy } from '../../transcript/group-by';
import type { RunRef } from '../../transcript/refs';
import type { OpenLogs } from '../workers/open-logs';

interface Recorded {
  recordings: Recordings;
  inference: ToolInference;
}

const recordedByLog = new WeakMap<OpenLog, Promise<Recorded>>();

async function gatherRecorded(logs: OpenLogs, log: OpenLog): Promise<Recorded> {
  const recordings = new Recordings((position) => log.run(position));
  const inference = new ToolInference();
  await inSlices((await logs.indexOf(log.path)).entries, ({ position }) => {
    const run = log.run(position);
    recordings.add(run);
    inference.add(run);
  });
  return { recordings, inference };
}

function recordedIn(logs: OpenLogs, path: string): Promise<Recorded> {
  const log = logs.logSet.log(path);
  const recorded = recordedByLog.get(log) ?? gatherRecorded(logs, log);
  recordedByLog.set(log, recorded);
  return recorded;
}

const callIndexByLog = new WeakMap<OpenLog, Promise<CallIndex>>();

async function indexCalls(logs: OpenLogs, log: OpenLog): Promise<CallIndex> {
  const index = new CallIndex((position) => log.run(position));
  await inSlices((await logs.indexOf(log.path)).entries, ({ position }) =>
    index.add(log.run(position)),
  );
  return index;
}

/**
 * A run's up-to-date rollouts, and the number that are out of date, not counting experiments'
 * trials.
 */
function currentOf(
  log: OpenLog,
  position: number,
  stored: readonly Rollout[],
): { values: Rollout[]; outOfDate: number } {
  const isCurrent = groupBy(
    stored,
    (each) => !isOutOfDate(each, log.run(position), log.statesOf(position)),
  );
  const old = withoutRetried(isCurrent.get(false) ?? []).filter(({ variation }) => !variation);
  return { values: withoutRetried(isCurrent.get(true) ?? []), outOfDate: old.length };
}

async function rolloutsByRun(
  logs: OpenLogs,
  path: string,
): Promise<{ run: number; values: Rollout[]; outOfDate: number }[]> {
  const log = logs.logSet.log(path);
  await logs.indexOf(path);
  const stored = groupBy(await log.everyStored(ROLLOUTS), ({ run }) => run);
  return inSlices(stored, ([run, members]) => {
    const values = members.map(({ value }) => value);
    return { run, ...currentOf(log, run, values) };
  });
}

async function allRollouts(
  logs: OpenLogs,
  path: string,
): Promise<{ run: number; value: Rollout }[]> {
  const byRun = await rolloutsByRun(logs, path);
  return byRun.flatMap(({ run, values }) => values.map((value) => ({ run, value })));
}

export async function inferredTools(logs: OpenLogs, path: string): Promise<ToolsByParty> {
  return (await recordedIn(logs, path)).inference.toolsByParty();
}

export async function recordedResult(
  logs: OpenLogs,
  path: string,
  keys: string[],
): Promise<ToolResult | undefined> {
  return (await recordedIn(logs, path)).recordings.resultFor(keys);
}

export async function uniqueLookups(logs: OpenLogs, path: string): Promise<UniqueLookups> {
  return (await recordedIn(logs, path)).recordings.uniqueLookups();
}

/** The calls in the log's other runs that are most similar to this one. */
export async function likeCalls(logs: OpenLogs, ref: RunRef, call: AskedCall): Promise<LikeCall[]> {
  const log = logs.logSet.log(ref.log);
  const index = callIndexByLog.get(log) ?? indexCalls(logs, log);
  callIndexByLog.set(log, index);
  return (await index).like(log.run(ref.run), call);
}

export function rollouts(
  { logSet }: OpenLogs,
  ref: RunRef,
): Stored<Rollout> & { outOfDate: number } {
  const log = logSet.log(ref.log);
  const { values, problems } = log.stored(ROLLOUTS, ref.run);
  return { ...currentOf(log, ref.run, values), problems };
}

/** How many rollouts of a log's rerolls are left out of all results, because their runs have changed. */
export async function countOutOfDateRollouts(logs: OpenLogs, path: string): Promise<number> {
  return (await rolloutsByRun(logs, path)).reduce((sum, { outOfDate }) => sum + outOfDate, 0);
}

async function recordsOf(
  logs: OpenLogs,
  path: string,
  isWanted: (rollout: Rollout) => boolean,
): Promise<RolloutRecord[]> {
  const log = logs.logSet.log(path);
  const stored = (await allRollouts(logs, path)).filter(({ value }) => isWanted(value));
  return stored.map(({ run, value }) => {
    const { task = `run ${run}`, domainName: domain = 'unknown' } = log.run(run);
    return { ...value, messages: undefined, log: path, run, domain, task: `${task} of ${domain}` };
  });
}

/** The rollouts of a log's rerolls, without their messages. */
export function rolloutRecords(logs: OpenLogs, path: string): Promise<RolloutRecord[]> {
  return recordsOf(logs, path, ({ variation, isSearch }) => !variation && !isSearch);
}

/** The rollouts that `locate` played, without their messages. */
export function searchRecords(logs: OpenLogs, path: string): Promise<RolloutRecord[]> {
  return recordsOf(logs, path, ({ isSearch = false }) => isSearch);
}

/** The trials of a log's experiments, without their messages. */
export function trialRecords(logs: OpenLogs, path: string): Promise<RolloutRecord[]> {
  return recordsOf(logs, path, ({ variation }) => variation !== undefined);
}

export async function rolloutsAsLog(
  logs: OpenLogs,
  path: string,
  ids: readonly string[],
): Promise<object> {
  const wanted = new Set(ids);
  const stored = (await allRollouts(logs, path)).filter(({ value }) => wanted.has(value.id));
  stored.sort((a, b) => a.run - b.run || a.value.sample - b.value.sample);
  return logOfRollouts(logs.logSet.log(path), stored);
}
