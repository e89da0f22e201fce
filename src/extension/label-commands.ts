import * as vscode from 'vscode';
import { isFact, rankCauses, setLabel } from '../api';
import type { Explanation } from '../explain/explanation';
import type { UserLabel } from '../store/user-labels';
import { CAUSE_NAMES, FAULT_MEANINGS, FAULTS } from '../transcript/causes';
import { refOf, type RunRef } from '../transcript/refs';
import { messageOf } from '../transcript/text';
import type { LogSession } from './log-session';
import { answered, inform } from './notify';
import type { TrackedRun } from './tracked-run';

const OWN_CAUSE = 'Type a cause…';

export type Labelling = [run: TrackedRun, label: UserLabel];

/**
 * Finds the run for a label. If that fails, the error repeats what the user typed, so that it is
 * not lost.
 */
async function locate(session: LogSession, [run, given]: Labelling): Promise<RunRef> {
  try {
    return await session.locate(run);
  } catch (cause) {
    const isTyped = (given.kind === 'note' || given.kind === 'cause') && given.value !== null;
    const typed = isTyped ? ` You wrote: ${given.value}` : '';
    throw new Error(`Nothing was stored. ${messageOf(cause)}${typed}`, { cause });
  }
}

/** Returns the labellings that would undo these. */
async function apply(session: LogSession, labellings: readonly Labelling[]): Promise<Labelling[]> {
  // All runs are found first, so that nothing is labelled if one of them is gone.
  const refs = await Promise.all(labellings.map((labelling) => locate(session, labelling)));
  const service = await session.service();
  const previous: Labelling[] = [];
  for (const [run, given] of labellings)
    previous.push([run, await setLabel(service, await session.locate(run), given)]);
  if (labellings.some(([, given]) => isFact(given))) session.reload();
  else for (const ref of refs) session.announce('labels', ref);
  return previous;
}

/** Stores labels, as one step of undo. */
export async function label(session: LogSession, labellings: readonly Labelling[]): Promise<void> {
  const previous = await apply(session, labellings);
  session.undoStack.push(() => apply(session, previous));
}

export async function undoLabel(session: LogSession): Promise<void> {
  const undo = session.undoStack.pop();
  if (undo) await undo();
  else inform('There is nothing to undo: you have corrected nothing since this log was opened.');
}

async function explanationOf(session: LogSession, ref: RunRef): Promise<Explanation> {
  const { explanation } = await (
    await session.service()
  ).analyse(refOf(ref), session.optionsFor(ref));
  if (explanation) return explanation;
  throw new Error(
    'Nothing is known to have gone wrong in this run, so it has no cause or fault to correct. Review it, or write a note.',
  );
}

export async function setCause(session: LogSession, ref: RunRef): Promise<void> {
  const run = await session.track(ref);
  const { cause: current } = await explanationOf(session, ref);
  const diagnoses = session.summaries.all().flatMap(({ diagnosis }) => diagnosis ?? []);
  const inLog = rankCauses(diagnoses).map(({ cause }) => cause);
  const items = [...new Set([OWN_CAUSE, ...inLog, ...Object.values(CAUSE_NAMES)])].map((cause) => ({
    label: cause,
    description: cause === current ? 'current' : undefined,
  }));
  const title = 'Why did this run go wrong?';
  let { label: cause } = await answered(vscode.window.showQuickPick(items, { title }));
  if (cause === OWN_CAUSE) {
    const prompt =
      'The cause, in a few words. Leave it empty to go back to the one that Untold found.';
    cause = await answered(vscode.window.showInputBox({ prompt, ignoreFocusOut: true }));
  }
  await label(session, [[run, { kind: 'cause', value: cause.trim() || null }]]);
}

export async function setFault(session: LogSession, ref: RunRef): Promise<void> {
  const run = await session.track(ref);
  const { fault: current } = await explanationOf(session, ref);
  const items = FAULTS.map((fault) => ({
    label: fault,
    description: fault === current ? 'current' : undefined,
    detail: FAULT_MEANINGS[fault],
  }));
  const choice = await answered(
    vscode.window.showQuickPick(items, { title: 'Whose fault was it?' }),
  );
  await label(session, [[run, { kind: 'fault', value: choice.label }]]);
}

export async function writeNote(session: LogSession, ref: RunRef): Promise<void> {
  const service = await session.service();
  const [run, labels] = await Promise.all([session.track(ref), service.userLabels(refOf(ref))]);
  const value = labels.find((each) => each.kind === 'note')?.value ?? '';
  const prompt = 'A note on this run, which goes into the report';
  const note = await answered(vscode.window.showInputBox({ prompt, value, ignoreFocusOut: true }));
  await label(session, [[run, { kind: 'note', value: note.trim() || null }]]);
}
