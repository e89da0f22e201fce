import type { LogService } from '../api/service';
import { counted } from '../transcript/text';
import { withLogs, type Log } from './logs';
import { logCommand, type LogOptions } from './options';
import { print, printJson } from './output';

const MOST_K_SHOWN = 8;

function printForPeople(log: Log): void {
  const outcomes = (['passed', 'failed', 'crashed', 'ungraded'] as const)
    .filter((outcome) => log[outcome] > 0)
    .map((outcome) => `${log[outcome]} ${outcome}`);
  const rates = Object.entries(log.passHatK)
    .slice(0, MOST_K_SHOWN)
    .map(([k, rate]) => `pass^${k} ${rate.toFixed(3)}`);
  const leftOut = log.crashed + log.ungraded;
  print(`${log.path} (${log.format})`);
  print(
    `  ${counted(log.runs, 'run')} of ${counted(log.tasks, 'task')}, ${counted(log.toolCalls, 'tool call')}`,
  );
  if (outcomes.length > 0) print(`  ${outcomes.join(', ')}`);
  if (log.marked > 0)
    print(`  ${counted(log.marked, 'outcome')} marked by you, in place of what the log says`);
  if (rates.length > 0) {
    print(
      `  ${rates.join('  ')}${leftOut > 0 ? `  (${leftOut} crashed or ungraded left out)` : ''}`,
    );
  }
}

function rowOf({ path, entries, damage, ...summary }: Log): object {
  return { log: path, ...summary, runs: entries.length, damage };
}

function summarise(_service: LogService, logs: Log[], { json }: LogOptions): void {
  for (const log of logs) {
    if (json) printJson(rowOf(log));
    else printForPeople(log);
  }
}

export const summary = logCommand('summary')
  .description('count runs and outcomes, and give pass^k')
  .action(withLogs(summarise));
