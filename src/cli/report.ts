import { Option } from 'commander';
import { check, REPORT_FORMATS, writeReport } from '../api';
import type { ReportFormat } from '../api/report';
import type { LogService } from '../api/service';
import { judgeIfAsked } from './judging';
import { pathsOf, refsOf, withLogs, type Log } from './logs';
import { analysisCommand, type JudgeOptions } from './options';
import { print } from './output';
import { Totals } from './totals';

async function printReport(
  service: LogService,
  logs: Log[],
  options: JudgeOptions & { format: ReportFormat },
): Promise<void> {
  if (options.json)
    throw new Error('A report has no JSON form. Use explain, check or results with --json.');
  if (logs.length === 0) return;
  const refs = refsOf(logs);
  const judgeChoice = await judgeIfAsked(service, refs, ['probe', 'review', 'checks'], options);
  print(
    (
      await writeReport(service, pathsOf(logs), refs, options.format, () => ({ judgeChoice }))
    ).trimEnd(),
  );
  // CSV has no section for what was not checked, so that is printed to standard error.
  if (options.format !== 'csv') return;
  const totals = new Totals();
  for await (const [, checked] of check(service, refs, () => ({ judgeChoice })))
    totals.add(checked);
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
