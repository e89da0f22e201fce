import type { Comparison } from '../analysis/comparison';
import { describeEditDifference } from '../api';
import type { LogService } from '../api/service';
import type { Stretch } from '../compare/alignment';
import type { Run } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { describeRun, withLogs, type Log } from './logs';
import { analysisCommand, runOption, wholeNumber, type JudgeOptions } from './options';
import { print, printJson } from './output';

interface CompareOptions extends JudgeOptions {
  run: number;
  golden?: number;
}

const COLUMN = 48;

function describeStretch(run: Run, { start, end }: Stretch): string {
  if (start === end) return '';
  const tools = new Set(
    run.messages.slice(start, end).flatMap(({ calls }) => calls.map(({ name }) => name)),
  );
  return excerpt(`${start}-${end - 1} ${[...tools].join(', ') || 'talk'}`, COLUMN);
}

function printComparison({ blocks, edits, missing }: Comparison, run: Run, golden: Run): void {
  print('\nAlignment (this run, golden run):');
  for (const { left, right, isAnchor } of blocks) {
    print(
      `  ${describeStretch(run, left).padEnd(COLUMN)} ${isAnchor ? '=' : '|'} ${describeStretch(golden, right)}`,
    );
  }
  print(edits.length > 0 ? '\nEdits that differ:' : '\nThe same edits took effect.');
  for (const edit of edits)
    print(`  ${describeEditDifference(edit, { runs: [run, golden], comparedWith: 'golden' })}`);
  if (missing.length > 0) print('\nOnly the golden run said:');
  for (const { category, index, quote } of missing)
    print(`  ${category} (${index}): ${excerpt(quote, 160)}`);
}

async function compareRuns(
  service: LogService,
  [log]: Log[],
  options: CompareOptions,
): Promise<void> {
  if (!log) return;
  const ref = { log: log.path, run: options.run };
  const goldens = await service.goldens(ref);
  const golden =
    options.golden === undefined ? goldens[0]?.ref : { log: log.path, run: options.golden };
  if (!golden)
    throw new Error(
      `No other run of run ${ref.run}'s task passed. Name one to compare with --golden.`,
    );
  const comparison = await service.compare(
    ref,
    golden,
    await judgeIfAsked(service, [ref, golden], ['probe'], options),
  );
  if (options.json) {
    printJson({ ...ref, golden, goldens, ...comparison });
    return;
  }
  const [run, goldenRun] = await Promise.all([service.run(ref), service.run(golden)]);
  print(
    `${describeRun(ref, run)}\nagainst ${describeRun(golden, goldenRun)}\n\nPassing runs, best first:`,
  );
  for (const each of goldens)
    print(
      `  ${each.ref.log} run ${each.ref.run} ${each.reasons.join(' and ')}. ${each.warning ?? ''}`,
    );
  printComparison(comparison, run, goldenRun);
}

export const compare = analysisCommand('compare')
  .description('set a run against a passing run of its task')
  .addOption(runOption('the run').makeOptionMandatory())
  .option(
    '--golden <n>',
    'the other run, in the first log (default: the best in any)',
    wholeNumber(0),
  )
  .action(withLogs(compareRuns));
