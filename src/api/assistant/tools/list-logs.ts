import * as z from 'zod/v4';
import { excerpt } from '../../../transcript/text';
import { notReadIn } from '../coverage';
import { offsetInput, pageOf } from '../page';
import type { ServedLogs } from '../served-logs';
import { defineTool } from '../tool';

const LONGEST_REASON = 400;

async function describeLog(logs: ServedLogs, path: string): Promise<object> {
  const log = logs.nameOf(path);
  const problem = logs.unreadable.get(path);
  if (problem !== undefined)
    return { log, unreadable: excerpt(logs.maskPlain(problem), LONGEST_REASON) };
  const { format, runs, passed, failed, crashed, ungraded } = await logs.service.info(path);
  const outcomes = Object.entries({ passed, failed, crashed, ungraded });
  const notRead = await notReadIn(logs, path);
  return {
    log,
    format,
    runs,
    ...Object.fromEntries(outcomes.filter(([, count]) => count > 0)),
    notRead: notRead.length > 0 ? notRead : undefined,
  };
}

export const listLogs = defineTool({
  name: 'list_logs',
  title: 'List Agent Logs',
  description:
    "Lists the logs of an AI agent's conversations that the user has given to Untold. No other file can be read. Gives each log's name, its number of runs (conversations), and how many passed, failed, crashed or have no grade.",
  input: z.strictObject({ offset: offsetInput }),
  answer: (logs, { offset }) =>
    pageOf([...logs.paths, ...logs.unreadable.keys()], offset, (path) => describeLog(logs, path)),
});
