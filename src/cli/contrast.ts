import type { LogContrast } from '../analysis/summaries/contrast';
import { contrastLogs, describeDifference, describeUngraded, suggestInstruction } from '../api';
import type { LogService } from '../api/service';
import { CATEGORIES } from '../transcript/disclosure';
import { counted, percent } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { pathsOf, refsOf, withLogs, type Log } from './logs';
import { analysisCommand, type JudgeOptions } from './options';
import { note, print, printJson } from './output';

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
  print(
    `  a reply: ${length(row.charactersPerReply)}; thinking: ${length(row.thinkingPerReply)} (shown in ${counted(row.runsWithThinking, 'run')})`,
  );
  for (const category of row.replies > 0 ? CATEGORIES : []) {
    print(
      `  ${category.padEnd(20)}${percent(row.disclosing[category] / row.replies).padStart(6)} (${row.disclosing[category]} replies)`,
    );
  }
  for (const confound of row.confounds) print(`  ! ${confound}`);
  print('');
}

export async function printContrast(
  service: LogService,
  logs: Log[],
  options: JudgeOptions,
): Promise<void> {
  const refs = refsOf(logs);
  const judgeChoice = await judgeIfAsked(service, refs, ['probe'], options);
  const rows = await contrastLogs(service, pathsOf(logs), refs, () => ({ judgeChoice }));
  rows.forEach(options.json ? printJson : printForPeople);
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
  .description('compare logs by pass^k, length and disclosure, and name the confounds')
  .action(withLogs(printContrast));

export const infodis = analysisCommand('infodis')
  .description("print a disclosure instruction for the agent's prompt, fitted to the logs")
  .action(withLogs(printInstruction));
