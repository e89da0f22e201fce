import * as z from 'zod/v4';
import type { SummarisedRun } from '../../analysis/summaries/task-changes';
import { RULES } from '../../rules/registry';
import type { RunRef } from '../../transcript/refs';
import { excerpt } from '../../transcript/text';
import { entriesOf } from '../check';
import { MaskedRun } from './masked-run';
import type { ServedLogs } from './served-logs';

export const runInput = z
  .union([z.int().min(0), z.string()])
  .describe("The run's number, as `run` in other answers, or its id as a string.");

export const ruleInput = z.string().optional().describe('Only this rule, such as false-success.');

export const causeInput = z
  .string()
  .optional()
  .describe('Only runs with this cause, in the exact words of the list of causes.');

interface Filter {
  outcome?: string | undefined;
  rule?: string | undefined;
  cause?: string | undefined;
  task?: string | undefined;
}

/**
 * Throws for an unknown rule, since an empty list for a misspelt name would look like good news.
 */
function checkNames(rows: readonly SummarisedRun[], { rule }: Filter): void {
  const rules = new Set([...RULES.map(({ name }) => name), ...rows.flatMap((row) => row.rules)]);
  if (rule !== undefined && !rules.has(rule))
    throw new Error(`There is no such rule. The rules are: ${[...rules].join(', ')}.`);
}

/**
 * The rows whose text equals `wanted`, unless that text would be masked. This stops an assistant
 * from confirming a guess at a masked value.
 */
async function showing<Row extends RunRef>(
  logs: ServedLogs,
  rows: readonly Row[],
  textOf: (row: Row) => string | undefined,
  wanted: string,
): Promise<Row[]> {
  const matching = rows.filter((row) => textOf(row) === wanted);
  const masked = matching[0] && (await MaskedRun.withGolden(logs.service, matching[0]));
  return masked?.line(wanted) === wanted ? matching : [];
}

export async function runsMatching(
  logs: ServedLogs,
  log: string,
  filter: Filter,
): Promise<SummarisedRun[]> {
  const { outcome, rule, cause, task } = filter;
  let rows = await logs.summariesOf(log);
  checkNames(rows, filter);
  if (cause !== undefined) {
    rows = await showing(logs, rows, (row) => row.diagnosis?.cause, cause);
    if (rows.length === 0)
      throw new Error('No run of this log has that cause. Copy one from the list of causes.');
  }
  if (task !== undefined) rows = await showing(logs, rows, (row) => row.task, task);
  return rows.filter(
    (row) =>
      (outcome ?? row.outcome) === row.outcome && (rule === undefined || row.rules.includes(rule)),
  );
}

/** A number is a position and a string is an id, since an id may consist of digits. */
export async function findRun(
  logs: ServedLogs,
  log: string,
  run: number | string,
): Promise<RunRef> {
  const entries = await entriesOf(logs.service, log);
  if (typeof run === 'number') {
    if (entries.some(({ position }) => position === run)) return { log, run };
    // The reader's own error is not used, because it would quote a damaged run, which cannot be
    // masked.
    const last = entries.at(-1)?.position;
    const known = last === undefined ? 'The log has none.' : `The last is ${last}.`;
    throw new Error(`No readable run has that number. ${known}`);
  }
  const rows = entries.map(({ position, id }) => ({ log, run: position, id }));
  const named = await showing(logs, rows, ({ id }) => id, run);
  const [only, ...others] = named;
  if (!only) throw new Error("No run has that id. To give a run's number, leave out the quotes.");
  if (others.length === 0) return { log, run: only.run };
  const numbers = excerpt(named.map((each) => each.run).join(', '));
  throw new Error(`Runs ${numbers} all have that id. Give one of these numbers.`);
}
