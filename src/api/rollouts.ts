import { describeOutOfDateRollouts } from '../analysis/summaries/store-problems';
import type { RolloutRecord } from '../reroll/results';
import type { Arm } from '../reroll/rollout';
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

/** The stored rollouts of some arms, as a log in the format of the one that they came from. */
export async function exportRollouts(
  service: LogService,
  log: string,
  arms: readonly Arm[],
): Promise<object> {
  const chosen = (await service.rolloutRecords(log)).filter(({ arm }) => arms.includes(arm));
  if (chosen.length === 0) {
    const outOfDate = await service.countOutOfDateRollouts(log);
    throw new Error(
      outOfDate > 0
        ? describeOutOfDateRollouts(outOfDate)
        : 'No such rollouts are stored beside this log.',
    );
  }
  return service.rolloutsAsLog(
    log,
    chosen.map(({ id }) => id),
  );
}
