import { notUnderstoodLines } from '../analysis/summaries/log-summary';
import { paragraph, withTexts } from '../report/blocks';
import { composeReport } from '../report/compose';
import { findingsAsCsv } from '../report/csv';
import type { DetailsOf } from '../report/data';
import { toHtml } from '../report/html';
import { toMarkdown } from '../report/markdown';
import { sarifOf, type Coverage, type FindingRow } from '../report/sarif';
import { REPORT_NOTICE } from '../scanners/masking/notice';
import { groupBy } from '../transcript/group-by';
import { refKey, refOf, type RunRef } from '../transcript/refs';
import { summarise, type OptionsFor } from './check';
import { placeholdersFor } from './personal-data';
import { countOutOfDateRollouts, listExperiments, listRollouts } from './rollouts';
import type { LogService } from './service';

export const REPORT_FORMATS = ['md', 'html', 'csv'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** The text of a report on some runs of some logs, with personal data masked unless the user has turned that off. */
export async function writeReport(
  service: LogService,
  logs: readonly string[],
  refs: readonly RunRef[],
  format: ReportFormat,
  optionsFor: OptionsFor,
): Promise<string> {
  const placeholders = await placeholdersFor(service, refs);
  const mask = (text: string): string => placeholders?.mask(text) ?? text;
  const detailsOf: DetailsOf = async (row) => {
    const ref = refOf(row);
    const analysis = await service.analyse(ref, optionsFor(ref));
    return { run: await service.run(ref), analysis, mask };
  };
  if (format === 'csv') return findingsAsCsv(refs, detailsOf, mask);

  const composed = await composeReport({
    logs: await Promise.all(logs.map(async (path) => ({ path, ...(await service.info(path)) }))),
    rows: await summarise(service, refs, optionsFor),
    rollouts: await listRollouts(service, logs),
    outOfDateRollouts: await countOutOfDateRollouts(service, logs),
    experiments: await listExperiments(service, logs),
    detailsOf,
  });
  const blocks = composed.map((block) => withTexts(block, mask));
  if (placeholders) blocks.push(paragraph(REPORT_NOTICE));
  return format === 'html' ? toHtml(blocks) : toMarkdown(blocks);
}

/** Findings as SARIF, masked as any other report is. */
export async function writeSarif(
  service: LogService,
  rows: readonly FindingRow[],
  coverage: Omit<Coverage, 'notUnderstood'> & { logs: readonly string[] },
): Promise<object> {
  const unknown = await Promise.all(
    coverage.logs.map(async (log) => ({ log, kinds: (await service.info(log)).notUnderstood })),
  );
  // A name that was not understood is quoted from the log, so its run is searched for personal data too.
  const quoted = unknown.flatMap(({ log, kinds }) =>
    kinds.flatMap(({ firstRun }) => (firstRun === undefined ? [] : { log, run: firstRun })),
  );
  const refs = [...groupBy([...rows, ...quoted], refKey).values()].map(([ref]) => refOf(ref));
  const placeholders = await placeholdersFor(service, refs);
  const mask = (text: string): string => placeholders?.mask(text) ?? text;
  const masked = rows.map((row) => ({
    ...row,
    id: row.id && mask(row.id),
    message: mask(row.message),
    asked: row.asked && { ...row.asked, question: mask(row.asked.question) },
    evidence: row.evidence.map((site) => ({ ...site, note: mask(site.note) })),
  }));
  const notUnderstood = unknown.flatMap(({ log, kinds }) =>
    notUnderstoodLines(kinds).map((line) => ({ log, line: mask(line) })),
  );
  return sarifOf(masked, service.locate, { ...coverage, notUnderstood });
}
