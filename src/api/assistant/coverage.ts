import { notUnderstoodLines } from '../../analysis/summaries/log-summary';
import { notCheckedLines, summariseGaps, type Gap } from '../../analysis/summaries/not-checked';
import { describeStoreProblems } from '../../analysis/summaries/store-problems';
import { counted } from '../../transcript/text';
import type { ServedLogs } from './served-logs';

const ASK_FIRST = 'A review sends the log to a model and may cost money, so ask the user first.';

interface Checked {
  notChecked: readonly Gap[];
  problems: readonly string[];
}

/**
 * Describes the parts of a log that could not be read. For damage only the line is given, since its
 * message may quote unmasked text.
 */
export async function notReadIn(logs: ServedLogs, log: string): Promise<string[]> {
  const { damage, notUnderstood, storeProblems } = await logs.service.info(log);
  const lines = [
    ...notUnderstoodLines(notUnderstood).map((line) => `Not understood: ${line}`),
    ...describeStoreProblems(storeProblems),
  ];
  if (damage[0]) {
    const parts = counted(damage.length, 'part');
    lines.unshift(`${parts} of the file cannot be read, the first on line ${damage[0].line}.`);
  }
  return lines.map((line) => logs.maskPlain(line));
}

/** Describes what was not checked in some runs. Every answer that counts findings includes this. */
export async function notCheckedIn(
  logs: ServedLogs,
  log: string,
  runs: readonly Checked[],
): Promise<string[]> {
  const gaps = runs.map(({ notChecked }) => notChecked);
  const lines = notCheckedLines(gaps);
  if (summariseGaps(gaps).some(({ remedy }) => remedy !== 'confirm-tools')) lines.push(ASK_FIRST);
  const unread = new Set(runs.flatMap(({ problems }) => problems)).size;
  if (unread > 0) lines.push(`${counted(unread, 'stored result')} could not be read.`);
  const masked = lines.map((line) => logs.maskPlain(line));
  return [...masked, ...(await notReadIn(logs, log))];
}
