import { Option } from 'commander';
import { setLabel } from '../api';
import type { LogService } from '../api/service';
import type { UserLabel } from '../store/user-labels';
import { withLogs, type Log } from './logs';
import { logCommand, runOption, type LogOptions } from './options';
import { print, printJson } from './output';

interface MarkOptions extends LogOptions {
  run: number;
  task?: string;
  brief?: string;
  outcome?: 'passed' | 'failed' | '';
}

async function markRun(
  service: LogService,
  [log]: Log[],
  { run, task, brief, outcome, json }: MarkOptions,
): Promise<void> {
  if (!log) return;
  const labels: UserLabel[] = [];
  if (task !== undefined) labels.push({ kind: 'task', value: task || null });
  if (brief !== undefined) labels.push({ kind: 'brief', value: brief || null });
  if (outcome !== undefined) labels.push({ kind: 'outcome', value: outcome || null });
  if (labels.length === 0) throw new Error('Give --task, --brief or --outcome.');
  const ref = { log: log.path, run };
  for (const label of labels) await setLabel(service, ref, label);
  if (json) printJson({ ...ref, task, brief, outcome });
  else print(`Marked run ${run}.`);
}

export const mark = logCommand('mark')
  .description('supply what a log does not say of a run; an empty value takes it back')
  .addOption(runOption('the run').makeOptionMandatory())
  .option('--task <name>', 'runs with the same name are trials of one task, in any log')
  .option('--brief <text>', 'what the simulated user is told in rerolls')
  .addOption(
    new Option('--outcome <outcome>', 'a run that passed is golden for its task').choices([
      'passed',
      'failed',
      '',
    ]),
  )
  .action(withLogs(markRun));
