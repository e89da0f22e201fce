import { stringify } from 'csv-stringify/sync';
import type { RunRef } from '../transcript/refs';
import { describeSite } from '../transcript/site';
import { excerpt } from '../transcript/text';
import type { DetailsOf, RunDetails } from './data';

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

function rowsOf(
  ref: RunRef,
  { run, analysis: { findings, explanation } }: RunDetails,
): unknown[][] {
  const about = [ref.log, ref.run, run.task, run.trial, run.outcome];
  return findings.map((finding) => [
    ...about,
    explanation?.cause,
    explanation?.fault,
    finding.rule,
    finding.severity,
    finding.index,
    finding.message,
    describeSite(run, finding),
    run.id,
    finding.source,
    finding.evidence.map((site) => `${site.note}: ${describeSite(run, site)}`).join(' | '),
  ]);
}

/** One row for each finding. No cell can act as a formula in a spreadsheet. */
export async function findingsAsCsv(
  refs: readonly RunRef[],
  detailsOf: DetailsOf,
  mask: (text: string) => string,
): Promise<string> {
  const rows: unknown[][] = [];
  for (const ref of refs) rows.push(...rowsOf(ref, await detailsOf(ref)));
  // Trimmed first, since a formula may hide behind white space.
  const cast = { string: (text: string): string => excerpt(mask(text), 1000) };
  return stringify(rows, {
    header: true,
    columns: COLUMNS,
    escape_formulas: true,
    quoted_string: true,
    bom: true,
    cast,
  });
}
