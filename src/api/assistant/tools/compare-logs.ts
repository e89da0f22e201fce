import * as z from 'zod/v4';
import { causesByLog, contrast, type LogContrast } from '../../../analysis/summaries/contrast';
import { rankProblems } from '../../../analysis/summaries/problems';
import { describeStatus } from '../../../analysis/summaries/status';
import {
  describeTrials,
  worseSide,
  type SummarisedRun,
  type TaskChange,
} from '../../../analysis/summaries/task-changes';
import { describeDifference } from '../../../reroll/describe-results';
import { groupBy } from '../../../transcript/group-by';
import { notCheckedIn } from '../coverage';
import { MaskedRun } from '../masked-run';
import { offsetInput, pageOf } from '../page';
import type { ServedLogs } from '../served-logs';
import { defineTool } from '../tool';

const MOST_CAUSES = 15;
const NO_SHARED_TASKS = 'The logs share no graded task, so their pass rates cannot be compared.';
const UNEVEN_REVIEWS =
  'The logs were not reviewed alike, so their counts of causes and rules cannot be compared.';

type Rows = readonly SummarisedRun[];

async function describeSide(logs: ServedLogs, side: LogContrast, rows: Rows): Promise<object> {
  const rates = Object.entries(side.passHatK).map(
    ([k, rate]) => [k, Number(rate.toFixed(3))] as const,
  );
  return {
    log: logs.nameOf(side.log),
    runs: side.runs,
    status: describeStatus(rows),
    passHatK: rates.length > 0 ? Object.fromEntries(rates) : undefined,
    notChecked: await notCheckedIn(logs, side.log, rows),
  };
}

async function describeChange(logs: ServedLogs, change: TaskChange): Promise<object> {
  const { log, failed, causes } = worseSide(change);
  const masked = await MaskedRun.withGolden(logs.service, { log, run: failed[0] ?? 0 });
  return {
    task: masked.heading().task,
    change: change.change,
    trials: describeTrials(change),
    failedBefore: change.before.failed,
    failedAfter: change.after.failed,
    causes: causes.map((cause) => masked.line(cause)),
  };
}

function countRules(before: Rows, after: Rows): object[] {
  const count = (rows: Rows, rule: string): number =>
    rows.filter(({ rules }) => rules.includes(rule)).length;
  return rankProblems([...before, ...after]).map(({ rule }) => ({
    rule,
    before: count(before, rule),
    after: count(after, rule),
  }));
}

async function countCauses(logs: ServedLogs, sides: LogContrast[], rows: Rows): Promise<object[]> {
  const counts: object[] = [];
  for (const { cause, runs } of causesByLog(sides).slice(0, MOST_CAUSES)) {
    const example = rows.find(({ diagnosis }) => diagnosis?.cause === cause);
    const masked = example && (await MaskedRun.withGolden(logs.service, example));
    counts.push({ cause: masked?.line(cause), before: runs[0], after: runs[1] });
  }
  return counts;
}

function judgesOf(rows: Rows): string {
  return JSON.stringify([...new Set(rows.map(({ reviewedBy }) => reviewedBy))].sort());
}

export const compareLogs = defineTool({
  name: 'compare_logs',
  title: 'Compare Two Agent Logs',
  description:
    'Compares two logs, such as before and after a change to the agent. Counts the runs with each cause and rule in both. For graded tasks that they share, it gives pass^k (the chance that k trials all pass), whether the difference is beyond chance, and the tasks that were broken or fixed. Read caveats before you credit a change.',
  input: z.strictObject({
    before: z.string().describe('The name of the earlier log.'),
    after: z.string().describe('The name of the later log.'),
    offset: offsetInput,
  }),
  async answer(logs, input) {
    const [first, second] = [logs.find(input.before), logs.find(input.after)];
    if (first === second) throw new Error('Name two different logs.');
    const [before, after] = [await logs.summariesOf(first), await logs.summariesOf(second)];
    const sides = contrast([
      { name: first, summaries: before },
      { name: second, summaries: after },
    ]) as [LogContrast, LogContrast];
    const { versusFirst, confounds, changedTasks } = sides[1];
    const changes = await pageOf(changedTasks, input.offset, (each) => describeChange(logs, each));
    if (input.offset > 0) return { changedTasks: changes };
    const caveats =
      judgesOf(before) === judgesOf(after) ? confounds : [UNEVEN_REVIEWS, ...confounds];
    const byChange = [...groupBy(changedTasks, ({ change }) => change)];
    return {
      before: await describeSide(logs, sides[0], before),
      after: await describeSide(logs, sides[1], after),
      passRate: versusFirst ? describeDifference(versusFirst) : NO_SHARED_TASKS,
      caveats: caveats.map((caveat) => logs.maskPlain(caveat)),
      runsByCause: await countCauses(logs, sides, [...before, ...after]),
      otherCauses: Math.max(0, causesByLog(sides).length - MOST_CAUSES) || undefined,
      runsByRule: countRules(before, after),
      tasksByChange: Object.fromEntries(byChange.map(([change, tasks]) => [change, tasks.length])),
      changedTasks: changes,
    };
  },
});
