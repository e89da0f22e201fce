import * as z from 'zod/v4';
import { describeStatus, reviewStateOf } from '../../../analysis/summaries/status';
import type { SummarisedRun } from '../../../analysis/summaries/task-changes';
import { excerpt } from '../../../transcript/text';
import { causeInput, ruleInput, runsMatching } from '../filters';
import { MaskedRun } from '../masked-run';
import { offsetInput, pageOf } from '../page';
import type { ServedLogs } from '../served-logs';
import { defineTool, logInput } from '../tool';

const LONGEST_OPENING = 100;

async function describeRun(logs: ServedLogs, row: SummarisedRun): Promise<object> {
  const masked = await MaskedRun.withGolden(logs.service, row);
  const opening = masked.messages.find(({ kind }) => kind === 'user')?.text ?? '';
  return {
    ...masked.heading(),
    checked: reviewStateOf(row),
    rules: [...new Set(row.rules)],
    headline: masked.line(row.diagnosis?.headline),
    fault: row.diagnosis?.fault,
    opening: row.diagnosis ? undefined : excerpt(opening, LONGEST_OPENING),
  };
}

export const listRuns = defineTool({
  name: 'list_runs',
  title: 'List the Runs of an Agent Log',
  description:
    "Lists a log's runs (conversations), or those with a given outcome, cause, rule or task. Each has its number, id, outcome, the rules that found something in it, and a headline if it went wrong or else the user's opening words.",
  input: z.strictObject({
    log: logInput,
    outcome: z.enum(['passed', 'failed', 'crashed', 'ungraded']).optional(),
    cause: causeInput,
    rule: ruleInput,
    task: z.string().optional().describe('Only the trials of the task with this id.'),
    offset: offsetInput,
  }),
  async answer(logs, input) {
    const log = logs.find(input.log);
    const rows = await runsMatching(logs, log, input);
    return {
      log: logs.nameOf(log),
      status: describeStatus(await logs.summariesOf(log)),
      runs: await pageOf(rows, input.offset, (row) => describeRun(logs, row)),
    };
  },
});
