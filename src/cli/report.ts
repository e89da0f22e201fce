import { Option } from 'commander';
import { REPORT_FORMATS, writeReport, type ReportFormat } from '../study/report/report';
import type { Study } from '../study/study';
import { judgeIfAsked } from './judging';
import { refsOf, throughPass, withLogs, type Log } from './logs';
import {} from './models';
import { analysisCommand, type AnalysisOptions } from './options';
import { print } from './output';
import { Totals } from './totals';

async function printReport(
  study: Study,
  logs: Log[],
  options: AnalysisOptions & { format: ReportFormat },
): Promise<void> {
  if (options.json)
    throw new Error('A report has no JSON form. Use explain, check or results with --json.');
  if (logs.length === 0) return;
  const refs = refsOf(logs);
  const probe = await judgeIfAsked(study, refs, ['probe', 'review'], options);
  print(
    (
      await writeReport(
        study,
        logs.map(({ path }) => path),
        refs,
        options.format,
        () => ({ probe }),
      )
    ).trimEnd(),
  );
  // The other formats have a section for this.
  if (options.format !== 'csv') return;
  const totals = new Totals();
  for await (const [, checked] of throughPass(study.checks, refs, probe)) totals.add(checked);
  totals.printNotChecked(true);
}

export const report = analysisCommand('report')
  .description('print a write-up of the problems, causes and evidence, or the findings as CSV')
  .addOption(
    new Option('--format <format>', 'Markdown, one HTML file, or CSV')
      .choices(REPORT_FORMATS)
      .default('md'),
  )
  .action(withLogs(printReport));
