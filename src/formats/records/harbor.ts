import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Json, JsonObject } from '../../transcript/json';
import { asText, listAt, objectAt } from '../fields';
import { parseNeighbour } from './folders';
import { recordsInOwnFiles, type Records } from './records';

// Harbor writes a job as a folder of trials. Each has a `result.json`, and an ATIF trajectory.

export const RESULT_FILE = 'result.json';
const MOST_PARTS = 1000;

export function isJobResult(record: JsonObject): boolean {
  return 'n_total_trials' in record;
}

export function isTrialResult(record: JsonObject): boolean {
  return 'task_name' in record && ('verifier_result' in record || 'exception_info' in record);
}

function foldersIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name))
    .sort();
}

function trajectoryIn(folder: string): string | undefined {
  return ['agent', 'artifacts']
    .map((name) => join(folder, name, 'trajectory.json'))
    .find(existsSync);
}

/** A trajectory may go on in further files, which open with a copy of their context. */
function stepsFrom(first: JsonObject, folder: string): Json[] {
  const parts = [listAt(first.steps)];
  const seen = new Set<string>();
  let next = first.continued_trajectory_ref;
  while (next && seen.size < MOST_PARTS) {
    // The name comes from the log, and must not lead out of its folder.
    const name = basename(asText(next));
    if (seen.has(name)) break;
    seen.add(name);
    const gap = { source: 'system', message: `The run goes on in ${name}, which is missing.` };
    const part = objectAt(parseNeighbour(join(folder, name)) ?? { steps: [gap] });
    parts.push(listAt(part.steps).filter((step) => !objectAt(step).is_copied_context));
    next = part.continued_trajectory_ref;
  }
  return parts.flat();
}

/** The folders of a task of several steps, in the order in which they ran. */
function stepFolders(trial: string, { step_results }: JsonObject): string[] {
  const named = listAt(step_results).map((step) => asText(objectAt(step).step_name));
  const place = (folder: string): number => named.indexOf(basename(folder));
  return foldersIn(join(trial, 'steps')).sort((a, b) => place(a) - place(b));
}

/** A trial that broke before its agent wrote anything is a run with no messages. */
function recordOfTrial(trial: string): Json {
  const result = objectAt(parseNeighbour(join(trial, RESULT_FILE)));
  const paths = [trial, ...stepFolders(trial, result)].flatMap((each) => trajectoryIn(each) ?? []);
  const parts = paths.map((path) => {
    const part = objectAt(parseNeighbour(path));
    return { ...part, steps: stepsFrom(part, dirname(path)) };
  });
  return {
    agent: {},
    ...parts[0],
    steps: parts.flatMap(({ steps }) => steps),
    trialName: basename(trial),
    trialResult: isTrialResult(result) ? result : null,
  };
}

/** The runs of a job, or of one trial, given its `result.json`. */
export function trialsBeside(path: string, result: JsonObject): Records {
  const isTrial = (folder: string): boolean =>
    existsSync(join(folder, RESULT_FILE)) || trajectoryIn(folder) !== undefined;
  const trials = isJobResult(result) ? foldersIn(dirname(path)).filter(isTrial) : [dirname(path)];
  return recordsInOwnFiles(trials, recordOfTrial, {});
}

/** A trajectory that is opened by itself, with its further parts and its trial's result. */
export function withTrial(path: string, records: Records): Records {
  if (records.count > 1) return records;
  const read = (position: number): Json => {
    const record = objectAt(records.read(position));
    const whole = record.continued_trajectory_ref
      ? { ...record, steps: stepsFrom(record, dirname(path)) }
      : record;
    if (!basename(path).startsWith('trajectory.')) return whole;
    const trialResult = objectAt(parseNeighbour(join(dirname(path), '..', RESULT_FILE)));
    return isTrialResult(trialResult) ? { ...whole, trialResult } : whole;
  };
  return { ...records, read };
}
