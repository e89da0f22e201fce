import * as vscode from 'vscode';
import { isFact, rankCauses, setLabel } from '../api';
import type { Explanation } from '../explain/explanation';
import type { UserLabel } from '../store/user-labels';
import { CAUSE_NAMES, FAULT_MEANINGS, FAULTS } from '../transcript/causes';
import { refOf, type RunRef } from '../transcript/refs';
import type { LogSession } from './log-session';
import { answered, inform } from './notify';

const OWN_CAUSE = 'Type a cause…';

type Labelling = [ref: RunRef, label: UserLabel];

/** Returns the labellings that would undo these. */
async function apply(session: LogSession, labellings: readonly Labelling[]): Promise<Labelling[]> {
  const service = await session.service();
  const previous: Labelling[] = [];
  for (const [ref, given] of labellings)
    previous.push([ref, await setLabel(service, refOf(ref), given)]);
  if (labellings.some(([, given]) => isFact(given))) session.reload();
  else for (const [ref] of labellings) session.announce('labels', refOf(ref));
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
  await label(session, [[ref, { kind: 'cause', value: cause.trim() || null }]]);
}

export async function setFault(session: LogSession, ref: RunRef): Promise<void> {
  const { fault: current } = await explanationOf(session, ref);
  const items = FAULTS.map((fault) => ({
    label: fault,
    description: fault === current ? 'current' : undefined,
    detail: FAULT_MEANINGS[fault],
  }));
  const choice = await answered(
    vscode.window.showQuickPick(items, { title: 'Whose fault was it?' }),
  );
  await label(session, [[ref, { kind: 'fault', value: choice.label }]]);
}

export async function writeNote(session: LogSession, ref: RunRef): Promise<void> {
  const value = session.summaries.get(ref)?.note;
  const note = await answered(
    vscode.window.showInputBox({ prompt: 'A note on this run, which goes into the report', value }),
  );
  await label(session, [[ref, { kind: 'note', value: note.trim() || null }]]);
}
