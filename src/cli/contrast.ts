import { describeDifference } from '../reroll/describe-results';
import { infoDisInstruction } from '../reroll/variants';
import {
  categoriesToTeach,
  contrast,
  describeUngraded,
  type LogContrast,
} from '../study/figures/contrast';
import { digestsOf, type Study } from '../study/study';
import { CATEGORIES } from '../transcript/disclosure';
import { counted, percent } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { refsOf, withLogs, type Log } from './logs';
import {} from './models';
import { analysisCommand, type AnalysisOptions } from './options';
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

export async function contrastLogs(
  study: Study,
  logs: Log[],
  options: AnalysisOptions,
): Promise<void> {
  const probe = await judgeIfAsked(study, refsOf(logs), ['probe'], options);
  const digested = [];
  for (const log of logs)
    digested.push({
      name: log.path,
      digests: await digestsOf(study, refsOf([log]), () => ({ probe })),
    });
  contrast(digested).forEach(options.json ? printJson : printForPeople);
}

async function printInstruction(
  study: Study,
  logs: Log[],
  options: AnalysisOptions,
): Promise<void> {
  const refs = refsOf(logs);
  const probe = await judgeIfAsked(study, refs, ['probe'], options);
  const categories = categoriesToTeach(await digestsOf(study, refs, () => ({ probe })));
  note(
    "The wording is Untold's own, not the paper's. Its duties are those that these runs missed, the commonest first.",
  );
  if (options.json) printJson({ categories, instruction: infoDisInstruction(categories) });
  else print(infoDisInstruction(categories));
}

export const contrastCommand = analysisCommand('contrast')
  .description('compare logs by pass^k, length and disclosure, and name the confounds')
  .action(withLogs(contrastLogs));

export const infodis = analysisCommand('infodis')
  .description("print a disclosure instruction for the agent's prompt, fitted to the logs")
  .action(withLogs(printInstruction));
