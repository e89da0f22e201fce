import { appendFileSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ChosenGoldens } from '../../src/extension/chosen-goldens';
import { LogSelection } from '../../src/extension/log-selection';
import { findMove, statOf } from '../../src/extension/renames/find-move';
import { MovedPaths } from '../../src/extension/renames/moved-paths';

function logInFolder() {
  const root = mkdtempSync(join(tmpdir(), 'untold-renames-'));
  const at = (...names: string[]) => join(root, ...names);
  mkdirSync(at('runs'));
  const log = at('runs', 'a.jsonl');
  writeFileSync(log, 'first\n');
  return { at, log, seen: statOf(log)! };
}

function memento() {
  const values = new Map();
  return {
    keys: () => [...values.keys()],
    get: (key, fallback?) => values.get(key) ?? fallback,
    update: async (key, value) => void values.set(key, JSON.parse(JSON.stringify(value))),
  };
}

test('a renamed log is found beside its old name, and a moved one among the new paths', () => {
  const { at, log, seen } = logInFolder();
  renameSync(log, at('runs', 'b.jsonl'));
  expect(findMove(log, seen, [])).toEqual({ from: log, to: at('runs', 'b.jsonl') });
  renameSync(at('runs', 'b.jsonl'), at('c.jsonl'));
  expect(findMove(log, seen, [at('c.jsonl')])).toEqual({ from: log, to: at('c.jsonl') });
});

test('a log is found in its renamed folder', () => {
  const { at, log, seen } = logInFolder();
  renameSync(at('runs'), at('old runs'));
  expect(findMove(log, seen, [])).toEqual({ from: at('runs'), to: at('old runs') });
});

test('neither a backup nor a new file is taken for a renamed log', () => {
  const { at, log, seen } = logInFolder();
  renameSync(log, `${log}.bak`);
  expect(findMove(log, seen, [])).toBeUndefined();
  rmSync(`${log}.bak`);
  appendFileSync(at('runs', 'b.jsonl'), 'another log\n');
  const reused = { ...seen, ino: statOf(at('runs', 'b.jsonl'))!.ino, birthtimeNs: 1n };
  expect(findMove(log, reused, [])).toBeUndefined();
});

test('an old path leads through every rename, unless a file has that name again', async () => {
  const { at, log } = logInFolder();
  const paths = new MovedPaths(memento());
  await paths.record({ from: log, to: at('runs', 'b.jsonl') });
  await paths.record({ from: at('runs'), to: at('kept') });
  expect(paths.currentPathOf(log)).toBe(log);
  rmSync(log);
  expect(paths.currentPathOf(log)).toBe(at('kept', 'b.jsonl'));
  expect(paths.currentPathOf(at('runs2', 'a.jsonl'))).toBe(at('runs2', 'a.jsonl'));
});

test("a folder's view takes in new logs, and leaves out a removed one under any name", () => {
  const { at, log } = logInFolder();
  const selection = new LogSelection(log, { added: [], folder: at('runs') });
  for (const name of ['b.jsonl', 'c.jsonl']) writeFileSync(at('runs', name), '');
  selection.remove(at('runs', 'b.jsonl'));
  renameSync(at('runs'), at('kept'));
  selection.follow({ from: at('runs'), to: at('kept') });
  expect(selection.paths()).toEqual([at('kept', 'a.jsonl'), at('kept', 'c.jsonl')]);
});

test('the last golden run chosen is remembered, wherever both runs have moved', async () => {
  const memory = memento();
  const tracked = (identity: string) => ({ log: 'log', run: 0, identity });
  for (const golden of ['first', 'second'])
    await new ChosenGoldens(memory).save({ run: tracked('failed'), golden: tracked(golden) });
  const afterRestart = new ChosenGoldens(memory);
  const order = ['first', 'second', 'failed'];
  await afterRestart.locate(async ({ log, identity }) => ({ log, run: order.indexOf(identity) }));
  expect(afterRestart.of({ log: 'log', run: 2 })).toEqual({ log: 'log', run: 1 });
  expect(afterRestart.of({ log: 'log', run: 0 })).toBeUndefined();
});
