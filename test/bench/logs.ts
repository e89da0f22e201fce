import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXAMPLE } from '../support/example';
import { AIRLINE, hasShared } from '../support/shared';

export const SEED = hasShared ? AIRLINE : EXAMPLE;

const parsed = JSON.parse(readFileSync(SEED, 'utf8'));
const seedRuns = parsed.simulations ?? parsed;
const messagesKey = hasShared ? 'traj' : 'messages';

/** A run with other ids, and other words in every sentence, so that no cache of text can help. */
function copyOf(position: number, task: (seedTask: string, copy: number) => string) {
  const copy = Math.floor(position / seedRuns.length);
  const text = JSON.stringify(seedRuns[position % seedRuns.length]).replace(
    /(?<=[a-z]_|H-)\d{4,}|(?<=\bHAT)\d+/g,
    (digits) => String(Number(digits) + 7 * copy),
  );
  const run = JSON.parse(text);
  const word = copy.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]);
  for (const message of run[messagesKey]) {
    if (['user', 'assistant'].includes(message.role))
      message.content &&= message.content.replace(/(?<=[a-z])[.?!:](?=\s|$)/g, ` z${word}$&`);
  }
  return { ...run, task_id: task(run.task_id, copy) };
}

export const messagesOfCopy = (position: number) => copyOf(position, String)[messagesKey];

interface Size {
  megabytes?: number;
  runs?: number;
  /** Makes every run a trial of one task. */
  isOneTask?: boolean;
  /** Keeps only so many messages of each run. */
  messages?: number;
}

/** Writes an indented list of distinct runs. */
export function writeLog(
  path: string,
  { megabytes = Infinity, runs = Infinity, isOneTask, messages }: Size,
) {
  writeFileSync(path, '[');
  for (let position = 0; position < runs && statSync(path).size < megabytes * 1e6; position++) {
    const run = copyOf(position, (task, copy) => (isOneTask ? 'one' : `${task}.${copy}`));
    if (messages) run[messagesKey] = run[messagesKey].slice(1, messages + 1);
    appendFileSync(
      path,
      (position > 0 ? ',' : '') + JSON.stringify([run], undefined, 2).slice(1, -2),
    );
  }
  appendFileSync(path, '\n]\n');
  return path;
}

/** Writes the runs that `writeLog` gives one task, each to a file of its own. */
export function writeFolder(folder: string, runs: number) {
  mkdirSync(folder);
  for (let position = 0; position < runs; position++) {
    const text = JSON.stringify([copyOf(position, () => 'one')], undefined, 2);
    writeFileSync(join(folder, `${String(position).padStart(5, '0')}.json`), text);
  }
  return folder;
}

/** Writes failed and passing runs in turn, each of many conversations end to end. */
export function writeLongRuns(path: string, length: number, count = 2) {
  const runs = Array.from({ length: count }, (_, run) => {
    const reward = run % 2;
    const messages = [];
    for (let position = run; messages.length < length; position++)
      messages.push(
        ...copyOf(position, String)[messagesKey].filter(({ role }) => role !== 'system'),
      );
    return {
      ...copyOf(0, String),
      task_id: run >> 1,
      reward,
      reward_info: { reward },
      [messagesKey]: messages.slice(0, length),
    };
  });
  writeFileSync(path, JSON.stringify(runs));
  return path;
}
