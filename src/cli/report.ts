import { Option } from 'commander';
import { REPORT_FORMATS, writeReport, type ReportFormat } from '../study/report/report';
import type { Study } from '../study/study';
import { judgeIfAsked } from './judging';
import { refsOf, withLogs, type Log } from './logs';
import {} from './models';
import { analysisCommand, type AnalysisOptions } from './options';
import { print } from './output';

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
}

export const report = analysisCommand('report')
  .description('print a write-up of the failures, or the findings as CSV')
  .addOption(
    new Option('--format <format>', 'Markdown, one HTML file, or CSV')
      .choices(REPORT_FORMATS)
      .default('md'),
  )
  .action(withLogs(printReport));
