import { stringify } from 'csv-stringify/sync';
import { describeSite } from '../../transcript/site';
import { excerpt } from '../../transcript/text';
import type { Lens } from '../analyst';
import type { RunRef } from '../refs';
import type { Study } from '../study';
import { composeReport } from './compose';
import { toHtml } from './html';
import { toMarkdown } from './markdown';

export const REPORT_FORMATS = ['md', 'html', 'csv'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

const COLUMNS = [
  'log',
  'run',
  'task',
  'trial',
  'outcome',
  'cause',
  'fault',
  'rule',
  'severity',
  'index',
  'message',
  'quote',
  'id',
  'source',
  'evidence',
];

async function findingsCsv(
  study: Study,
  refs: readonly RunRef[],
  lensOn: (ref: RunRef) => Lens,
): Promise<string> {
  const rows: unknown[][] = [];
  for (const ref of refs) {
    const [run, { findings, explanation }] = await Promise.all([
      study.run(ref),
      study.analyse(ref, lensOn(ref)),
    ]);
    const about = [
      ref.log,
      ref.run,
      run.task,
      run.trial,
      run.outcome,
      explanation?.cause,
      explanation?.fault,
    ];
    for (const each of findings)
      rows.push([
        ...about,
        each.rule,
        each.severity,
        each.index,
        each.message,
        describeSite(run, each),
        run.id,
        each.source,
        each.evidence.map((site) => `${site.note}: ${describeSite(run, site)}`).join(' | '),
      ]);
  }
  // Trimmed first, since a formula may hide behind white space.
  const cast = { string: (text: string): string => excerpt(text, 1000) };
  return stringify(rows, {
    header: true,
    columns: COLUMNS,
    escape_formulas: true,
    quoted_string: true,
    bom: true,
    cast,
  });
}

export async function writeReport(
  study: Study,
  logs: readonly string[],
  refs: readonly RunRef[],
  format: ReportFormat,
  lensOn: (ref: RunRef) => Lens,
): Promise<string> {
  if (format === 'csv') return findingsCsv(study, refs, lensOn);
  const blocks = await composeReport(study, logs, refs, lensOn);
  return format === 'html' ? toHtml(blocks) : toMarkdown(blocks);
}
