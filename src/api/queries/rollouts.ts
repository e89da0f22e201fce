import type { OpenLog } from '../../analysis/open-log';
import { inSlices } from '../../analysis/slices';
import type { ToolResult, ToolsByParty } from '../../reroll/environments/environment';
import { ToolInference } from '../../reroll/environments/inferred-tools';
import { Recordings } from '../../reroll/environments/recordings';
import { logOfRollouts } from '../../reroll/export';
import type { RolloutRecord } from '../../reroll/results';
import type { Rollout } from '../../reroll/rollout';
import { ROLLOUTS, withoutRetried } from '../../reroll/stored-rollouts';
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

async function allRollouts(
  logs: OpenLogs,
  path: string,
): Promise<{ run: number; value: Rollout }[]> {
  const { entries } = await logs.indexOf(path);
  const stored = await logs.logSet.log(path).everyStored(ROLLOUTS, entries);
  return [...groupBy(stored, ({ run }) => run)].flatMap(([run, members]) =>
    withoutRetried(members.map(({ value }) => value)).map((value) => ({ run, value })),
  );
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

export function rollouts({ logSet }: OpenLogs, { log, run }: RunRef): Stored<Rollout> {
  const { values, problems } = logSet.log(log).stored(ROLLOUTS, run);
  return { values: withoutRetried(values), problems };
}

/** The rollouts of a log's rerolls, without their messages. The trials of experiments are left out. */
export async function rolloutRecords(logs: OpenLogs, path: string): Promise<RolloutRecord[]> {
  const log = logs.logSet.log(path);
  const stored = (await allRollouts(logs, path)).filter(({ value }) => !value.variation);
  return stored.map(({ run, value }) => {
    const { task = `run ${run}`, domainName: domain = 'unknown' } = log.run(run);
    return { ...value, messages: undefined, log: path, run, domain, task: `${task} of ${domain}` };
  });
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
