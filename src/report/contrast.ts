import type { LogNames } from '../analysis/log-names';
import { causesByLog, contrast, type LogContrast } from '../analysis/summaries/contrast';
import {
  CHANGE_MEANINGS,
  describeChangeCount,
  describeTrials,
  worseSide,
  type TaskChange,
} from '../analysis/summaries/task-changes';
import { describeDifference } from '../reroll/describe-results';
import { groupBy } from '../transcript/group-by';
import { heading, paragraph, type Block } from './blocks';
import type { ReportData } from './data';

function changeTable(tasks: readonly TaskChange[], logNames: LogNames): Block {
  const rows = tasks.map((task) => {
    const { log, failed, causes } = worseSide(task);
    const runs = logNames.runs(failed.map((run) => ({ log, run })));
    return [task.task, describeTrials(task), runs, causes.join('; ')];
  });
  return { kind: 'table', head: ['Task', 'Trials', 'Failed runs', 'Cause'], rows };
}

function againstFirst(
  { log, versusFirst, confounds, changedTasks }: LogContrast,
  logNames: LogNames,
): Block[] {
  if (!versusFirst && changedTasks.length === 0) return [];
  const difference = versusFirst && `${log} against the first, ${describeDifference(versusFirst)}.`;
  return [
    paragraph([difference, ...confounds].join(' ')),
    ...[...groupBy(changedTasks, ({ change }) => change)].flatMap(([change, tasks]) => [
      heading(3, `${describeChangeCount(change, tasks.length)} in ${log}`),
      paragraph(`Each ${CHANGE_MEANINGS[change]}.`),
      changeTable(tasks, logNames),
    ]),
  ];
}

function causeTable(contrasts: readonly LogContrast[]): Block[] {
  const rows = causesByLog(contrasts).map(({ cause, runs }) => [
    cause,
    ...contrasts.map((log, position) => `${runs[position] ?? 0} of ${log.runs}`),
  ]);
  if (rows.length === 0) return [];
  const head = ['Cause', ...contrasts.map(({ log }) => log)];
  return [heading(3, 'Runs with each cause, by log'), { kind: 'table', head, rows }];
}

/** Compares each log with the first: the tasks that it fixed and broke, and the causes in each. */
export function logsSideBySide({ logs, rows }: ReportData, logNames: LogNames): Block[] {
  if (logs.length < 2) return [];
  const byLog = groupBy(rows, ({ log }) => log);
  const contrasts = contrast(
    logs.map(({ path }) => ({ name: logNames.log(path), summaries: byLog.get(path) ?? [] })),
  );
  const blocks = [
    ...contrasts.flatMap((each) => againstFirst(each, logNames)),
    ...causeTable(contrasts),
  ];
  return blocks.length > 0 ? [heading(2, 'The logs side by side'), ...blocks] : [];
}
