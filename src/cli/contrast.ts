import { Option } from 'commander';
import type { LogContrast } from '../analysis/summaries/contrast';
import type { Change, TaskChange } from '../analysis/summaries/task-changes';
import {
  CHANGES,
  contrastLogs,
  describeChangeCount,
  describeTrials,
  worseSide,
  describeDifference,
  describeUngraded,
  suggestInstruction,
} from '../api';
import type { LogService } from '../api/service';
import { CATEGORIES } from '../transcript/disclosure';
import { groupBy } from '../transcript/group-by';
import { counted, excerpt, percent } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { pathsOf, refsOf, withLogs, type Log } from './logs';
import { analysisCommand, type JudgeOptions } from './options';
import { note, print, printJson } from './output';

interface ContrastOptions extends JudgeOptions {
  only?: Change;
}

function printChangedTask(task: TaskChange): void {
  const { log, failed, causes } = worseSide(task);
  print(`Task ${excerpt(task.task)}: ${describeTrials(task)}. ${excerpt(causes.join('; '), 200)}`);
  print(`  ${log} ${failed.length === 1 ? 'run' : 'runs'} ${failed.join(', ')}`);
}

function printForPeople(row: LogContrast): void {
  const length = (characters: number | null): string =>
    characters === null ? 'unknown' : `${Math.round(characters)} characters`;
  const rates = Object.entries(row.passHatK).map(([k, rate]) => `pass^${k} ${rate.toFixed(3)}`);
  print(`${row.log}: ${counted(row.runs, 'run')}, ${counted(row.replies, 'reply', 'replies')}`);
  print(
    `  ${rates.join('  ') || 'pass^k unknown'} over ${counted(row.sharedTasks, 'shared task')}`,
  );
  if (row.ungraded > 0) print(`  not graded: ${describeUngraded(row)}`);
  if (row.versusFirst) print(`  against the first, ${describeDifference(row.versusFirst)}`);
  for (const [change, tasks] of groupBy(row.changedTasks, (each) => each.change)) {
    const names = tasks.map(({ task }) => excerpt(task)).join(', ');
    print(`  ${describeChangeCount(change, tasks.length)}: ${names}`);
  }
  print(
    `  a reply: ${length(row.charactersPerReply)}; thinking: ${length(row.thinkingPerReply)} (shown in ${counted(row.runsWithThinking, 'run')})`,
  );
  for (const category of row.replies > 0 ? CATEGORIES : []) {
    print(
      `  ${category.padEnd(20)}${percent(row.disclosing[category] / row.replies).padStart(6)} (${row.disclosing[category]} replies)`,
    );
  }
  if (row.causes.length > 0) print('  causes, by number of runs:');
  for (const { cause, runs } of row.causes) print(`${String(runs).padStart(7)}  ${excerpt(cause)}`);
  for (const confound of row.confounds) print(`  ! ${confound}`);
  print('');
}

export async function printContrast(
  service: LogService,
  logs: Log[],
  options: ContrastOptions,
): Promise<void> {
  if (options.only && logs.length < 2)
    throw new Error('--only lists the tasks that changed between logs. Name at least two.');
  const refs = refsOf(logs);
  const judgeChoice = await judgeIfAsked(service, refs, ['probe'], options);
  const rows = await contrastLogs(service, pathsOf(logs), refs, () => ({ judgeChoice }));
  if (!options.only) {
    rows.forEach(options.json ? printJson : printForPeople);
    return;
  }
  for (const { log, changedTasks } of rows.slice(1)) {
    const tasks = changedTasks.filter(({ change }) => change === options.only);
    note(`${log}: ${describeChangeCount(options.only, tasks.length)}.`);
    tasks.forEach(options.json ? printJson : printChangedTask);
  }
}

async function printInstruction(
  service: LogService,
  logs: Log[],
  options: JudgeOptions,
): Promise<void> {
  const refs = refsOf(logs);
  const judgeChoice = await judgeIfAsked(service, refs, ['probe'], options);
  const suggestion = await suggestInstruction(service, refs, () => ({ judgeChoice }));
  note(
    "The wording is Untold's own, not the paper's. It asks for what these runs left out most often.",
  );
  if (options.json) printJson(suggestion);
  else print(suggestion.instruction);
}

export const contrastCommand = analysisCommand('contrast')
  .description('compare logs by pass^k, changed tasks, causes, length and disclosure')
  .addOption(
    new Option('--only <change>', 'list only the tasks that changed in this way').choices(CHANGES),
  )
  .action(withLogs(printContrast));

export const infodis = analysisCommand('infodis')
  .description("print a disclosure instruction for the agent's prompt, fitted to the logs")
  .action(withLogs(printInstruction));
