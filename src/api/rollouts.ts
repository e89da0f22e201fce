import { describeOutOfDateRollouts } from '../analysis/summaries/store-problems';
import { experimentsOf, type ExperimentResult } from '../reroll/experiment-results';
import type { RolloutRecord } from '../reroll/results';
import { ARM_MEANINGS, groupNameOf } from '../reroll/rollout';
import { groupBy } from '../transcript/group-by';
import type { LogService } from './service';

/** The stored rollouts of the logs' rerolls, without their messages. */
export async function listRollouts(
  service: LogService,
  logs: readonly string[],
): Promise<RolloutRecord[]> {
  return (await Promise.all(logs.map((log) => service.rolloutRecords(log)))).flat();
}

/** How many rollouts `listRollouts` leaves out, because their runs have changed. */
export async function countOutOfDateRollouts(
  service: LogService,
  logs: readonly string[],
): Promise<number> {
  const counts = await Promise.all(logs.map((log) => service.countOutOfDateRollouts(log)));
  return counts.reduce((sum, count) => sum + count, 0);
}

/** The results of the logs' experiments, from all of their stored trials or from those with these ids. */
export async function listExperiments(
  service: LogService,
  logs: readonly string[],
  ids?: ReadonlySet<string>,
): Promise<ExperimentResult[]> {
  const trials = (await Promise.all(logs.map((log) => service.trialRecords(log)))).flat();
  return experimentsOf(trials.filter(({ id }) => ids?.has(id) ?? true));
}

/** The stored rollouts of one arm of a log's rerolls, or of one variant of its experiments. */
export interface RolloutGroup {
  name: string;
  meaning: string;
  ids: string[];
}

function meaningOf({ arm, variation, isSearch }: RolloutRecord): string {
  if (isSearch) return 'played to find where a failure became certain';
  return variation ? "an experiment's trials" : ARM_MEANINGS[arm];
}

/** What a log has to export. Throws if it has nothing. */
export async function listRolloutGroups(service: LogService, log: string): Promise<RolloutGroup[]> {
  const records = [
    ...(await service.rolloutRecords(log)),
    ...(await service.searchRecords(log)),
    ...(await service.trialRecords(log)),
  ];
  if (records.length === 0) {
    const outOfDate = await service.countOutOfDateRollouts(log);
    throw new Error(
      outOfDate > 0
        ? describeOutOfDateRollouts(outOfDate)
        : 'This log has no rollouts to export. Reroll a run, or run an experiment, to make some.',
    );
  }
  return [...groupBy(records, groupNameOf)].map(([name, members]) => ({
    name,
    meaning: meaningOf(members[0]),
    ids: members.map(({ id }) => id),
  }));
}

/** The stored rollouts of the named arms and variants, or of all, as a log in the format of their source. */
export async function exportRollouts(
  service: LogService,
  log: string,
  names?: readonly string[],
): Promise<object> {
  const groups = await listRolloutGroups(service, log);
  const stored = groups.map(({ name }) => name);
  const unknown = names?.find((name) => !stored.includes(name));
  if (unknown !== undefined)
    throw new Error(
      `This log has no rollouts of “${unknown}”. It has those of ${stored.join(', ')}.`,
    );
  const chosen = groups.filter(({ name }) => names?.includes(name) ?? true);
  return service.rolloutsAsLog(
    log,
    chosen.flatMap(({ ids }) => ids),
  );
}
