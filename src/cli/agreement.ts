import { InvalidArgumentError } from 'commander';
import type { Rater } from '../analysis/summaries/agreement';
import { measureAgreement, RATERS, SCANNER_OF_RATER } from '../api';
import type { LogService } from '../api/service';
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
  const replies = rows[0]?.replies ?? 0;
  if (replies === 0) throw new Error(`No reply has labels from both ${first} and ${second}.`);
  if (options.json) {
    for (const row of rows) printJson({ logs: pathsOf(logs), first, second, ...row });
    return;
  }
  print(
    `Cohen's kappa between ${first} and ${second}, over ${counted(replies, 'reply', 'replies')} that both labelled:`,
  );
  for (const { category, kappa, both, onlyFirst, onlySecond } of rows) {
    const figure = kappa === null ? 'undefined' : kappa.toFixed(3);
    print(
      `  ${category.padEnd(20)}${figure.padStart(9)}  both ${both}, only ${first} ${onlyFirst}, only ${second} ${onlySecond}`,
    );
  }
}

export const agreement = analysisCommand('agreement')
  .description("give Cohen's kappa between two sources of labels")
  .option('--between <a,b>', `two of ${RATERS.join(', ')}`, parseRaters, ['offline', 'judge'])
  .action(withLogs(measure));
