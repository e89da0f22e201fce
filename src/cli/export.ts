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
  { arm, variant }: LogOptions & { arm?: Arm; variant?: string },
): Promise<void> {
  if (others.length > 0) throw new Error('Export one log at a time.');
  if (!log) return;
  const names = [arm, variant].filter((name) => name !== undefined);
  printJson(await exportRollouts(service, log.path, names.length > 0 ? names : undefined));
}

export const exportCommand = logCommand('export')
  .description("print the stored rollouts as a log in their source's format")
  .addOption(new Option('--arm <arm>', 'only this arm of the rerolls').choices(ARMS))
  .option('--variant <name>', 'only this variant of the experiments')
  .action(withLogs(exportLog));
