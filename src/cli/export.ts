import { Option } from 'commander';
import { ARMS, exportRollouts } from '../api';
import type { LogService } from '../api/service';
import type { Arm } from '../reroll/rollout';
import { withLogs, type Log } from './logs';
import { logCommand, type LogOptions } from './options';
import { printJson } from './output';

async function exportLog(
  service: LogService,
  [log, ...others]: Log[],
  { arm }: LogOptions & { arm?: Arm },
): Promise<void> {
  if (others.length > 0) throw new Error('Export one log at a time.');
  if (!log) return;
  printJson(await exportRollouts(service, log.path, arm ? [arm] : ARMS));
}

export const exportCommand = logCommand('export')
  .description("print the stored rollouts as a log in their source's format")
  .addOption(new Option('--arm <arm>', 'only this arm').choices(ARMS))
  .action(withLogs(exportLog));
