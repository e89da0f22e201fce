import * as z from 'zod/v4';
import { rankProblems } from '../../../analysis/summaries/problems';
import { describeStatus } from '../../../analysis/summaries/status';
import { describeFix, rankCauses, type Cause } from '../../../explain/causes';
import type { Diagnosis } from '../../../explain/explanation';
import type { RunRef } from '../../../transcript/refs';
import { notCheckedIn } from '../coverage';
import { MaskedRun } from '../masked-run';
import { offsetInput, pageOf } from '../page';
import type { ServedLogs } from '../served-logs';
import { defineTool, logInput } from '../tool';

const RUNS_NAMED = 10;

async function describeCause(
  logs: ServedLogs,
  { cause, fault, advice, members, typical }: Cause<Diagnosis & RunRef>,
): Promise<object> {
  const masked = await MaskedRun.withGolden(logs.service, typical);
  return {
    cause: masked.line(cause),
    fault,
    runs: members.length,
    firstRuns: members.slice(0, RUNS_NAMED).map(({ run }) => run),
    advice,
    example: {
      run: typical.run,
      headline: masked.line(typical.headline),
      fix: masked.line(typical.fix && describeFix(typical.fix)),
    },
  };
}

export const listCauses = defineTool({
  name: 'list_causes',
  title: 'List What Went Wrong in an Agent Log',
  description:
    'Start here to learn why an agent fails. Groups the runs of a log that went wrong by cause, the commonest first, with whose fault it is, an example and a suggested change. Also counts the runs in which each rule found something. Few findings do not mean that all is well: tell the user what notChecked says.',
  input: z.strictObject({ log: logInput, offset: offsetInput }),
  async answer(logs, input) {
    const log = logs.find(input.log);
    const rows = await logs.summariesOf(log);
    const explained = rows.flatMap(({ run, diagnosis }) =>
      diagnosis ? { log, run, ...diagnosis } : [],
    );
    return {
      log: logs.nameOf(log),
      status: describeStatus(rows),
      runs: rows.length,
      wentWrong: explained.length,
      notChecked: await notCheckedIn(logs, log, rows),
      causes: await pageOf(rankCauses(explained), input.offset, (each) =>
        describeCause(logs, each),
      ),
      rules: rankProblems(rows).map(({ rule, title, severity, rows: found }) => ({
        rule,
        title,
        severity,
        runs: found.length,
      })),
    };
  },
});
