import type { RunAnswer } from '../../analysis/answers';
import type { SearchHit } from '../../analysis/search';
import type { RunEntry } from '../../analysis/summaries/log-summary';
import type { RunSummary } from '../../analysis/summaries/run-summary';
import type { Change, SummarisedRun } from '../../analysis/summaries/task-changes';
import { CHANGES, taskChanges } from '../../api/display';
import { CATEGORIES } from '../../transcript/disclosure';
import { groupBy } from '../../transcript/group-by';
import { ANSWERS, type Answer } from '../../transcript/question';
import { refKey, type RunRef } from '../../transcript/refs';
import { runTitle } from '../../transcript/run';

export interface Row {
  ref: RunRef;
  logName: string;
  entry: RunEntry;
  /** Absent until the run has been analysed. */
  summary: RunSummary | undefined;
  /** How the run's task changed since the first log, in the words of `changeLabel`. */
  changes?: string[] | undefined;
  /** Where the run matches the search or a filter. */
  hit?: SearchHit;
}

/** For each way of filtering, the values that a run has. */
export const FACETS = {
  Outcome: ({ entry }: Row) => [entry.outcome],
  Tasks: ({ changes = [] }: Row) => changes,
  Cause: ({ summary }: Row) => (summary?.diagnosis ? [summary.diagnosis.cause] : []),
  Fault: ({ summary }: Row) => (summary?.diagnosis ? [summary.diagnosis.fault] : []),
  Problem: ({ summary }: Row) => summary?.findings.map(({ title }) => title) ?? [],
  Answer: ({ summary }: Row) =>
    summary?.answers.map(({ answer, question }) => answerLabel(answer, question)) ?? [],
  'Not checked': ({ summary }: Row) => summary?.notChecked.map(({ kind }) => kind) ?? [],
  Discloses: ({ summary }: Row) => CATEGORIES.filter((category) => summary?.disclosing[category]),
  Lacks: ({ summary }: Row) => summary?.missing ?? [],
  Tool: ({ summary }: Row) => summary?.tools.map(({ name }) => name) ?? [],
  Log: ({ logName }: Row) => [logName],
  Task: ({ entry }: Row) => (entry.task === undefined ? [] : [entry.task]),
} satisfies Record<string, (row: Row) => string[]>;

export type Facet = keyof typeof FACETS;

export type Filter =
  { facet: Facet; value: string } | { facet: 'Arm'; value: string; runs: RunRef[] };

export function answerLabel(answer: Answer, question: string): string {
  return `${answer} to ${question}`;
}

export function changeLabel(change: Change, logName: string): string {
  return `${change} in ${logName}`;
}

export function summariesOfLog(rows: readonly Row[], log: string): SummarisedRun[] {
  return rows.flatMap(({ ref, summary }) =>
    ref.log === log && summary ? { ...ref, ...summary } : [],
  );
}

/** Marks the runs of each task that a later log fixed or broke, in that log and in the first. */
export function withTaskChanges(
  rows: Row[],
  [first, ...later]: readonly { path: string; name: string }[],
): Row[] {
  if (!first || later.length === 0 || rows.some(({ summary }) => !summary)) return rows;
  const firstRuns = summariesOfLog(rows, first.path);
  const labels = later.flatMap(({ path, name }) =>
    taskChanges(firstRuns, summariesOfLog(rows, path)).flatMap(({ change, before, after }) =>
      [before, after].flatMap(({ log, passed, failed }) =>
        [...passed, ...failed].map((run) => ({ log, run, label: changeLabel(change, name) })),
      ),
    ),
  );
  const byRun = groupBy(labels, refKey);
  return rows.map((row) => ({
    ...row,
    changes: byRun.get(refKey(row.ref))?.map(({ label }) => label),
  }));
}

function atProblem(row: Row, title: string): Row {
  const finding = row.summary?.findings.find((each) => each.title === title);
  return finding ? { ...row, hit: { index: finding.index, snippet: finding.message } } : row;
}

/** The run's answer to the question that the list is filtered by, even if the user has since changed it. */
export function answerInFilters(row: Row, filters: readonly Filter[]): RunAnswer | undefined {
  const label = filters.find(({ facet }) => facet === 'Answer')?.value;
  return row.summary?.answers.find(({ question }) =>
    ANSWERS.some((answer) => answerLabel(answer, question) === label),
  );
}

function atAnswer(row: Row, filters: readonly Filter[]): Row {
  const found = answerInFilters(row, filters);
  return found ? { ...row, hit: { index: found.quotes[0]?.index, snippet: found.reason } } : row;
}

export function applyFilters(rows: readonly Row[], filters: readonly Filter[]): Row[] {
  const tests = filters.map((filter) => {
    if (filter.facet !== 'Arm')
      return (row: Row) => FACETS[filter.facet](row).includes(filter.value);
    const keys = new Set(filter.runs.map(refKey));
    return (row: Row) => keys.has(refKey(row.ref));
  });
  let passing = rows.filter((row) => tests.every((test) => test(row)));
  // A changed task's runs from before and after are easier to compare when they are listed together.
  if (filters.some(({ facet }) => facet === 'Tasks'))
    passing = [...groupBy(passing, ({ summary }) => summary?.taskKey).values()].flat();
  if (filters.some(({ facet }) => facet === 'Answer'))
    return passing.map((row) => atAnswer(row, filters));
  const problem = filters.find(({ facet }) => facet === 'Problem');
  return problem ? passing.map((row) => atProblem(row, problem.value)) : passing;
}

/** The runs that a search such as `task 40` or `run 7` names. Undefined for any other search. */
export function runsNamed(rows: readonly Row[], text: string): Row[] | undefined {
  if (!/^(?:task|trial|run) \S+$/i.test(text)) return undefined;
  return rows.filter(({ entry }) =>
    ` ${runTitle(entry)} run ${entry.position} `.toLowerCase().includes(` ${text.toLowerCase()} `),
  );
}

/** Returns the row if the text occurs in its title, headline, findings or note. */
export function matchInList(row: Row, text: string): Row | undefined {
  const { entry, summary } = row;
  const holdsText = (shown = ''): boolean => shown.toLowerCase().includes(text.toLowerCase());
  const { headline, cause } = summary?.diagnosis ?? {};
  if ([runTitle(entry), entry.id, headline, entry.earlyEnding].some(holdsText)) return row;
  const finding = summary?.findings.find(({ title, message }) => [title, message].some(holdsText));
  if (finding) return atProblem(row, finding.title);
  const snippet = [cause, summary?.note].find(holdsText);
  return snippet === undefined ? undefined : { ...row, hit: { index: undefined, snippet } };
}

/** The filters that still mean something with these logs open. */
export function withoutRemovedLogs(
  filters: readonly Filter[],
  logs: readonly { path: string; name: string }[],
): Filter[] {
  return filters.filter((filter) => {
    if (filter.facet === 'Arm')
      return filter.runs.some(({ log }) => logs.some(({ path }) => path === log));
    if (filter.facet === 'Log')
      return logs.length > 1 && logs.some(({ name }) => name === filter.value);
    if (filter.facet === 'Tasks')
      return logs
        .slice(1)
        .some(({ name }) => CHANGES.some((change) => changeLabel(change, name) === filter.value));
    return true;
  });
}
