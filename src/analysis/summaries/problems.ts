import { bySeverity, type Severity } from '../../rules/rule';
import { groupBy } from '../../transcript/group-by';
import type { FindingSummary, RunSummary } from './run-summary';

/** One rule's findings, over many runs. */
export interface Problem<Row> {
  rule: string;
  title: string;
  /** The highest severity among its findings. */
  severity: Severity;
  rows: Row[];
  example: { row: Row; finding: FindingSummary };
}

/** Groups the runs' findings by rule: errors first, then those that affect the most runs. */
export function rankProblems<Row extends Pick<RunSummary, 'findings'>>(
  rows: readonly Row[],
): Problem<Row>[] {
  const hits = rows.flatMap((row) => row.findings.map((finding) => ({ row, finding })));
  hits.sort((a, b) => bySeverity(a.finding, b.finding));
  return [...groupBy(hits, ({ finding }) => finding.rule).values()]
    .map((group) => {
      const [example] = group;
      const { rule, title, severity } = example.finding;
      return { rule, title, severity, rows: group.map(({ row }) => row), example };
    })
    .sort((a, b) => bySeverity(a, b) || b.rows.length - a.rows.length);
}
