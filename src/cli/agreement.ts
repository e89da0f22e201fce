import { InvalidArgumentError } from 'commander';
import type { CategoryAgreement, Rater } from '../analysis/summaries/agreement';
import { countVerdicts, measureAgreement, RATERS, SCANNER_OF_RATER } from '../api';
import type { LogService } from '../api/service';
import { describeSource } from '../transcript/source';
import { counted } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { pathsOf, refsOf, withLogs, type Log } from './logs';
import { analysisCommand, type JudgeOptions } from './options';
import { print, printJson } from './output';

interface AgreementOptions extends JudgeOptions {
  between: [Rater, Rater];
}

function parseRaters(text: string): [Rater, Rater] {
  const [first, second, ...more] = text
    .split(',')
    .map((name) => RATERS.find((rater) => rater === name.trim()));
  if (first && second && first !== second && more.length === 0) return [first, second];
  throw new InvalidArgumentError(`Name two of ${RATERS.join(', ')}.`);
}

function printKappas(rows: readonly CategoryAgreement[], [first, second]: [Rater, Rater]): void {
  if (!rows[0]) return;
  const replies = counted(rows[0].replies + rows[0].leftOut, 'reply', 'replies');
  print(`Cohen's kappa between ${first} and ${second}, over ${replies} that both labelled:`);
  for (const { category, kappa, both, onlyFirst, onlySecond, leftOut } of rows) {
    const figure = kappa === null ? 'undefined' : kappa.toFixed(3);
    const untouched = leftOut > 0 ? `; ${leftOut} left out, where you left a mark alone` : '';
    print(
      `  ${category.padEnd(20)}${figure.padStart(9)}  both ${both}, only ${first} ${onlyFirst}, only ${second} ${onlySecond}${untouched}`,
    );
  }
}

async function measure(service: LogService, logs: Log[], options: AgreementOptions): Promise<void> {
  const [first, second] = options.between;
  const tasks = options.between.flatMap((rater) =>
    rater === 'offline' || rater === 'user' ? [] : SCANNER_OF_RATER[rater],
  );
  if (tasks.length > 0 && options.judgeModel === undefined)
    throw new Error('Name the judge with --judge-model.');
  const refs = refsOf(logs);
  const judgeChoice = await judgeIfAsked(service, refs, tasks, options);
  const rows = await measureAgreement(service, refs, options.between, judgeChoice);
  const kappas = rows.some(({ replies, leftOut }) => replies + leftOut > 0) ? rows : [];
  const { findings, marks } = options.between.includes('user')
    ? await countVerdicts(service, refs, () => ({ judgeChoice }))
    : { findings: [], marks: [] };
  if (kappas.length + findings.length === 0)
    throw new Error(`No reply has labels from both ${first} and ${second}.`);
  if (options.json) {
    const about = { logs: pathsOf(logs), first, second };
    for (const row of kappas)
      printJson({ ...about, ...row, ...marks.find(({ category }) => category === row.category) });
    for (const row of findings) printJson({ ...about, ...row });
    return;
  }
  printKappas(kappas, options.between);
  if (marks.length > 0) print('Marks that you accepted or rejected:');
  for (const { category, accepted, rejected } of marks)
    print(`  ${category}: ${accepted} accepted or made, ${rejected} rejected`);
  if (findings.length > 0) print('Findings that you accepted or dismissed:');
  for (const { rule, source, accepted, dismissed } of findings)
    print(
      `  ${rule} (${describeSource(source, undefined)}): ${accepted} accepted, ${dismissed} dismissed`,
    );
}

export const agreement = analysisCommand('agreement')
  .description("give Cohen's kappa between two sources of labels")
  .option('--between <a,b>', `two of ${RATERS.join(', ')}`, parseRaters, ['offline', 'judge'])
  .action(withLogs(measure));
