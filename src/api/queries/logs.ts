import { checkConfigFile, type ConfigSource } from '../../analysis/read-config';
import type { LogInfo, RunEntry } from '../../analysis/summaries/log-summary';
import type { SourceRange } from '../../formats/bytes/source-map';
import { sumNotUnderstood } from '../../formats/not-understood';
import type { MaskConfig } from '../../scanners/masking/config';
import type { Site } from '../../transcript/site';
import type { OpenLogs } from '../workers/open-logs';
import { PAGE } from '../workers/paging';

/** Opens or reopens a log. Throws, saying what was found, if the file is not a log. */
export function open({ pool }: OpenLogs, path: string, config: ConfigSource): Promise<void> {
  return pool.open(path, config);
}

export function close({ pool }: OpenLogs, path: string): void {
  pool.close(path);
}

/** Chooses whether personal data is masked in requests to the judge and in reports. */
export function setMasking(logs: OpenLogs, isOn: boolean): void {
  logs.isMasking = isOn;
}

/** What the log's config adds to masking. Undefined if the user has turned masking off. */
export function masking(
  { logSet, pool, isMasking }: OpenLogs,
  path: string,
): MaskConfig | undefined {
  if (!isMasking) return undefined;
  // A log stays open with a broken config, but this throws, since the broken part may name
  // something to mask.
  const source = pool.configOf(path);
  if (typeof source === 'object') checkConfigFile(source);
  return logSet.log(path).config.mask;
}

export function stopWorkers({ pool }: OpenLogs): Promise<void> {
  return pool.stop();
}

/** Whether the file has changed so that it must be opened again before it can be read. */
export function isRewritten({ logSet }: OpenLogs, path: string): boolean {
  return logSet.log(path).file.isRewritten();
}

/** The count is known as soon as the log is open, unlike the rest of its `info`. */
export function runCount({ logSet }: OpenLogs, path: string): number {
  return logSet.log(path).file.runCount;
}

export async function info(logs: OpenLogs, path: string): Promise<LogInfo> {
  const log = logs.logSet.log(path);
  const { summary } = await logs.indexOf(path);
  const { file } = log;
  return {
    format: file.format.name,
    ...summary,
    notUnderstood: sumNotUnderstood([...summary.notUnderstood, ...file.notUnderstood()]),
    damage: file.damage(),
    storeProblems: await log.storeProblems(),
  };
}

/** A page of the runs that can be read. */
export async function entries(logs: OpenLogs, path: string, from: number): Promise<RunEntry[]> {
  return (await logs.indexOf(path)).entries.slice(from, from + PAGE);
}

/** Where in the log file each site stands. */
export function locate(
  { logSet }: OpenLogs,
  path: string,
  sites: (Site & { run: number })[],
): (SourceRange | undefined)[] {
  return logSet.log(path).file.locate(sites);
}
