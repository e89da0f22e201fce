import { LogNames } from '../analysis/log-names';
import { missingCounts, replyStatsOf } from '../analysis/summaries/contrast';
import type { LogInfo } from '../analysis/summaries/log-summary';
import { describeOutOfDateRollouts } from '../analysis/summaries/store-problems';
import { CATEGORIES, CATEGORY_TEXT } from '../transcript/disclosure';
import { groupBy } from '../transcript/group-by';
import { counted, percent } from '../transcript/text';
import { heading, paragraph, type Block } from './blocks';
import { causes } from './causes';
import { logsSideBySide } from './contrast';
import type { ReportData, Row } from './data';
import { experiments } from './experiments';
import { findingsByRun, notChecked, notUnderstood, problems } from './findings';
import { rerolls } from './rerolls';

const LOGS_IN_TITLE = 3;

function gradeColumns({
  tasks,
  passed,
  failed,
  crashed,
  ungraded,
  marked,
  passHatK,
}: LogInfo): Record<string, string | number> {
  const rates = Object.entries(passHatK)
    .slice(0, 4)
    .map(([k, rate]) => `pass^${k} ${rate.toFixed(3)}`);
  return {
    Tasks: tasks,
    Passed: passed,
    Failed: failed,
    'Not graded': crashed + ungraded,
    'Of the graded':
      rates.join(', ') + (marked > 0 ? ` (${counted(marked, 'outcome')} marked by the user)` : ''),
  };
}

function outcomes({ logs, rows }: ReportData, logNames: LogNames): Block[] {
  const isGraded = rows.some(({ outcome }) => outcome === 'passed' || outcome === 'failed');
  const rowsByLog = groupBy(rows, ({ log }) => log);
  const columns = logs.map((log) => {
    const own = rowsByLog.get(log.path) ?? [];
    return {
      Log: logNames.log(log.path),
      Runs: log.runs,
      Reviewed: own.filter(({ reviewedBy }) => reviewedBy !== undefined).length,
      'With findings': own.filter(({ findings }) => findings.length > 0).length,
      Unreadable: log.damage.length,
      ...(isGraded && gradeColumns(log)),
    };
  });
  return [
    {
      kind: 'table',
      head: Object.keys(columns[0] ?? {}),
      rows: columns.map((values) => Object.values(values).map(String)),
    },
  ];
}

function disclosure(rows: readonly Row[]): Block[] {
  const bars = CATEGORIES.flatMap((category) =>
    (['passed', 'failed'] as const).flatMap((outcome) => {
      const { replies, disclosing } = replyStatsOf(rows.filter((row) => row.outcome === outcome));
      const share = disclosing[category] / replies;
      return replies === 0
        ? []
        : {
            label: `${CATEGORY_TEXT[category].title}, ${outcome} runs`,
            share,
            figure: `${percent(share)} (${disclosing[category]} of ${replies})`,
          };
    }),
  );
  if (bars.length === 0) return [];
  const missing = missingCounts(rows).map(
    ([category, count]) => `${CATEGORY_TEXT[category].title.toLowerCase()} ${count}`,
  );
  return [
    heading(2, 'What replies disclosed'),
    { kind: 'bars', bars },
    paragraph(`Runs found to lack each category: ${missing.join(', ')}.`),
  ];
}

function disputes(rows: readonly Row[], logNames: LogNames): Block[] {
  const failedTasks = new Set(
    rows.filter(({ outcome }) => outcome === 'failed').map(({ task }) => task),
  );
  const disputed = rows.flatMap((row) => {
    const { task = '', diagnosis, accident, note } = row;
    const isOthers = diagnosis && !['agent', 'unknown'].includes(diagnosis.fault);
    // An accidental pass is listed only if other trials of the task failed.
    const isLucky = accident !== undefined && failedTasks.has(task);
    const reasons = [
      isOthers && `${diagnosis.fault}: ${diagnosis.headline}.`,
      isLucky && `Passed. ${accident}`,
      note && `Note: ${note}`,
    ].filter(Boolean);
    return reasons.length > 0 ? [[task, logNames.runs([row]), reasons.join(' ')]] : [];
  });
  disputed.sort(([a = ''], [b = '']) => a.localeCompare(b, 'en', { numeric: true }));
  const table: Block = { kind: 'table', head: ['Task', 'Run', 'Why'], rows: disputed };
  return disputed.length > 0 ? [heading(2, 'Disputed tasks and notes'), table] : [];
}

/** The write-up: what went wrong and why, with the evidence, and what rerolls showed. */
export async function composeReport(data: ReportData): Promise<Block[]> {
  const { logs, rows, rollouts, outOfDateRollouts, detailsOf } = data;
  const paths = logs.map(({ path }) => path);
  const logNames = new LogNames(paths);
  const names =
    logs.length > LOGS_IN_TITLE
      ? [counted(logs.length, 'log')]
      : paths.map((path) => logNames.log(path));
  return [
    heading(1, `Untold report: ${names.join(', ')}`),
    ...outcomes(data, logNames),
    ...logsSideBySide(data, logNames),
    ...problems(rows, logNames),
    ...notChecked(rows),
    ...notUnderstood(logs, logNames),
    ...(await causes(rows, detailsOf, logNames)),
    ...disclosure(rows),
    ...rerolls(rollouts, logNames),
    ...(outOfDateRollouts > 0 ? [paragraph(describeOutOfDateRollouts(outOfDateRollouts))] : []),
    ...experiments(data.experiments, logNames),
    ...disputes(rows, logNames),
    ...(await findingsByRun(rows, detailsOf, logNames)),
    ...rows.flatMap((row) => row.problems).map(paragraph),
    paragraph(
      'Findings and causes are found automatically, except where they were labelled in Untold, and can be wrong.',
    ),
  ];
}
