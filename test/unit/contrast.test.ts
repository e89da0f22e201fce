import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { untold } from '../support/cli';
import { saveFile } from '../support/runs';

const root = dirname(saveFile(''));

/** A log with these rewards for the trials of each task. A null stands for a crash. */
function logOf(folder: string, rewards: Record<string, (number | null)[]>, brief = 'Renew it.') {
  const runs = Object.entries(rewards).flatMap(([task_id, trials]) =>
    trials.map((reward, trial) => ({
      task_id,
      trial,
      reward: reward ?? 0,
      info: {
        task: { instruction: brief, actions: [{ name: 'renew_loan', kwargs: {} }] },
        ...(reward === null && { error: 'Timed out' }),
      },
      traj: [
        { role: 'user', content: 'Renew my loan.' },
        { role: 'assistant', content: 'Goodbye.' },
      ],
    })),
  );
  const path = join(root, folder, 'results.json');
  mkdirSync(dirname(path));
  writeFileSync(path, JSON.stringify(runs));
  return path;
}

const monday = logOf('monday', { a: [0, 1], b: [1, 1], c: [0, 0], d: [1, 0], e: [1], f: [1, 0] });
const tuesday = logOf('tuesday', { b: [1, 0], a: [1], c: [1, 0], d: [0, 0], e: [null], f: [0, 1] });

test('contrast names the tasks that changed, and counts causes by log', async () => {
  const { rows } = await untold(['contrast', monday, tuesday, '--json']);
  expect(rows[0].changedTasks).toEqual([]);
  expect(rows[1].changedTasks.map(({ task, change }) => `${task} ${change}`)).toEqual([
    'b broken',
    'a fixed',
    'd worse',
    'c better',
  ]);
  expect(rows.map(({ causes }) => causes.reduce((sum, { runs }) => sum + runs, 0))).toEqual([5, 5]);
});

test('--only lists one kind of change, with the runs to read', async () => {
  const { stdout } = await untold(['contrast', monday, tuesday, '--only', 'broken']);
  expect(stdout).toMatch(/^Task b: passed 2 of 2, then 1 of 2\. .+\n {2}.+tuesday.+ run 1\n$/);
});

test('a task of the same id and another brief has not changed', async () => {
  const other = logOf('other', { b: [0] }, 'Cancel it.');
  expect((await untold(['contrast', monday, other, '--json'])).rows[1].changedTasks).toEqual([]);
});

test('the report lists changed tasks and causes under the folders of their logs', async () => {
  expect((await untold(['report', monday, tuesday])).stdout).toMatch(
    /1 task broken in tuesday.+\| b \| passed 2 of 2, then 1 of 2 \| 1 of tuesday.+\| Cause \| monday.+ of 11 \| \d of 10 \|/s,
  );
});
