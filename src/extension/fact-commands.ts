import * as vscode from 'vscode';
import type { RunEntry } from '../analysis/summaries/log-summary';
import { entriesOf, goldenMarks, isLikelyFailedTrial, LogNames } from '../api';
import { refKey, type RunRef } from '../transcript/refs';
import { runTitle } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { label, type Labelling } from './label-commands';
import type { LogSession } from './log-session';
import { answered, inform } from './notify';
import type { TrackedRun } from './tracked-run';

// These commands let the user supply the task or the outcome that a log lacks.

const MOST_OFFERED = 2000;

interface RunItem extends vscode.QuickPickItem {
  ref: RunRef;
  entry: RunEntry;
}

interface PickedRun {
  ref: TrackedRun;
  entry: RunEntry;
}

async function allRuns(session: LogSession): Promise<RunItem[]> {
  const service = await session.service();
  const logNames = new LogNames(session.logs);
  const ofLogs = session.logs.map(async (log) =>
    (await entriesOf(service, log)).map((entry) => ({
      ref: { log, run: entry.position },
      entry,
      label: excerpt(runTitle(entry)),
      description: `${entry.outcome}, ${logNames.log(log)}`,
      detail: entry.opening,
    })),
  );
  return (await Promise.all(ofLogs)).flat();
}

/** Asks the user to pick runs. The preselected ones are listed first. */
async function pickRuns(
  session: LogSession,
  title: string,
  runs: readonly RunItem[],
  isTicked: (entry: RunEntry) => boolean,
): Promise<PickedRun[]> {
  const items = runs
    .map((run) => ({ ...run, picked: isTicked(run.entry) }))
    .sort((a, b) => Number(b.picked) - Number(a.picked))
    .slice(0, MOST_OFFERED);
  if (items.length === 0) return [];
  const tracked = Promise.all(
    items.map(async (item) => ({ ...item, ref: await session.track(item.ref) })),
  );
  return answered(vscode.window.showQuickPick(tracked, { title, canPickMany: true }));
}

export async function markGolden(session: LogSession, ref: RunRef): Promise<void> {
  const runs = await allRuns(session);
  const golden = runs.find((run) => refKey(run.ref) === refKey(ref));
  if (!golden) throw new Error(`Run ${ref.run} cannot be read, so it cannot be marked.`);
  const service = await session.service();
  const task = golden.entry.task ?? (await service.storageOf(ref)).keys.labels.slice(0, 6);
  const tracked = await session.track(ref);
  const failed = await pickRuns(
    session,
    'This run will count as passed. Which runs tried the same task, and failed?',
    runs.filter((run) => run !== golden && run.entry.outcome !== 'passed'),
    (entry) => isLikelyFailedTrial(entry, golden.entry),
  );
  await label(session, goldenMarks({ ...golden, ref: tracked }, failed, task));
}

/**
 * Removes the outcomes and tasks that the user marked. The runs of the shown run's task are
 * preselected.
 */
export async function removeMarks(session: LogSession): Promise<void> {
  const { showing } = session;
  const marked = (await allRuns(session)).filter(
    ({ entry }) => entry.isOutcomeSetByUser === true || entry.isTaskNamedByUser === true,
  );
  if (marked.length === 0) {
    inform('You have marked no run of these logs as passed or failed.');
    return;
  }
  const shown = showing && marked.find(({ ref }) => refKey(ref) === refKey(showing))?.entry;
  const chosen = await pickRuns(
    session,
    'Which runs should go back to the task and the outcome that their log gives?',
    marked,
    ({ task }) => !shown || task === shown.task,
  );
  await label(
    session,
    chosen.flatMap(({ ref }): Labelling[] => [
      [ref, { kind: 'task', value: null }],
      [ref, { kind: 'outcome', value: null }],
    ]),
  );
}
