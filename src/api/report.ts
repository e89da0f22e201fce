import { composeReport } from '../report/compose';
import { findingsAsCsv } from '../report/csv';
import type { DetailsOf } from '../report/data';
import { toHtml } from '../report/html';
import { toMarkdown } from '../report/markdown';
import { refOf, type RunRef } from '../transcript/refs';
import { summarise, type OptionsFor } from './check';
import { countOutOfDateRollouts, listRollouts } from './rollouts';
import type { LogService } from './service';

export const REPORT_FORMATS = ['md', 'html', 'csv'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** The text of a report on some runs of some logs. */
export async function writeReport(
  service: LogService,
  logs: readonly string[],
  refs: readonly RunRef[],
  format: ReportFormat,
  optionsFor: OptionsFor,
): Promise<string> {
  const detailsOf: DetailsOf = async (row) => {
    const ref = refOf(row);
    return { run: await service.run(ref), analysis: await service.analyse(ref, optionsFor(ref)) };
  };
  if (format === 'csv') return findingsAsCsv(refs, detailsOf);
  const blocks = await composeReport({
    logs: await Promise.all(logs.map(async (path) => ({ path, ...(await service.info(path)) }))),
    rows: await summarise(service, refs, optionsFor),
    rollouts: await listRollouts(service, logs),
    outOfDateRollouts: await countOutOfDateRollouts(service, logs),
    detailsOf,
  });
  return format === 'html' ? toHtml(blocks) : toMarkdown(blocks);
}
