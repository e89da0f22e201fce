import { applyEdits, modify } from 'jsonc-parser';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { rankCauses } from '../explain/causes';
import {} from '../explain/explanation';
import type { UserLabel } from '../store/collections';
import { writeWhole } from '../store/write-whole';
import { CONFIG_NAME, findConfig } from '../study/config';
import { setLabel } from '../study/labelling';
import { refOf, type RunRef } from '../study/refs';
import { isFact } from '../study/user-labels';
import { FAULTS } from '../transcript/causes';
import { callsOf, TOOL_KINDS } from '../transcript/run';
import type { Destination } from '../webview/protocol';
import type { LogSession } from './log-session';
import { answered, inform } from './notify';

const ANOTHER_CAUSE = 'Another cause…';

type Labelling = [ref: RunRef, label: UserLabel];

/** Returns the labellings that would undo these. */
async function apply(session: LogSession, labellings: readonly Labelling[]): Promise<Labelling[]> {
  const study = await session.study();
  const previous: Labelling[] = [];
  for (const [ref, given] of labellings)
    previous.push([ref, await setLabel(study, refOf(ref), given)]);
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
  else inform('There is no label to undo.');
}

async function requireFailed(session: LogSession, ref: RunRef): Promise<void> {
  if ((await (await session.study()).run(refOf(ref))).outcome !== 'failed')
    throw new Error('Only a failed run has a cause and a fault.');
}

async function choose<Choice extends string>(
  title: string,
  choices: readonly Choice[],
  current: string | undefined,
): Promise<Choice> {
  const items = choices.map((each) => ({
    label: each,
    description: each === current ? 'current' : undefined,
  }));
  return (await answered(vscode.window.showQuickPick(items, { title }))).label;
}

export async function setCause(session: LogSession, ref: RunRef): Promise<void> {
  await requireFailed(session, ref);
  const diagnoses = session.digests.all().flatMap(({ diagnosis }) => diagnosis ?? []);
  const causes = new Set(rankCauses(diagnoses).map(({ cause }) => cause));
  const current = session.digests.get(ref)?.diagnosis?.cause;
  const choice = await choose('Cause', [ANOTHER_CAUSE, ...causes], current);
  const cause =
    choice === ANOTHER_CAUSE
      ? await answered(
          vscode.window.showInputBox({ prompt: "The cause. Leave it empty for Untold's own." }),
        )
      : choice;
  await label(session, [[ref, { kind: 'cause', value: cause.trim() || null }]]);
}

export async function setFault(session: LogSession, ref: RunRef): Promise<void> {
  await requireFailed(session, ref);
  const current = session.digests.get(ref)?.diagnosis?.fault;
  const fault = await choose('Whose fault', FAULTS, current);
  await label(session, [[ref, { kind: 'fault', value: fault }]]);
}

export async function writeNote(session: LogSession, ref: RunRef): Promise<void> {
  const value = session.digests.get(ref)?.note;
  const note = await answered(
    vscode.window.showInputBox({ prompt: 'A note on this run, which goes into the report', value }),
  );
  await label(session, [[ref, { kind: 'note', value: note.trim() || null }]]);
}

/** A tool's kind holds for every run, so it goes into the configuration. */
export async function setToolKind(session: LogSession, destination: Destination): Promise<void> {
  const run = await (await session.study()).run(destination);
  const calls = [...(run.messages[destination.index ?? -1]?.calls ?? []), ...callsOf(run)];
  const items = [
    ...new Map(
      calls.map((call) => [call.name, { label: call.name, description: call.kind, call }]),
    ).values(),
  ];
  const { call } = await answered(vscode.window.showQuickPick(items, { title: 'Which tool' }));
  const kind = await answered(vscode.window.showQuickPick(TOOL_KINDS, { title: 'What it does' }));

  const folder = dirname(destination.log);
  const path = findConfig(folder) ?? join(folder, CONFIG_NAME);
  const write = async (traits: unknown): Promise<void> => {
    const text = existsSync(path) ? new TextDecoder().decode(await readFile(path)) : '{}\n';
    await writeWhole(
      path,
      applyEdits(
        text,
        modify(text, ['tools', call.name], traits, {
          formattingOptions: { insertSpaces: true, tabSize: 2 },
        }),
      ),
    );
    session.reload();
  };
  await write({ kind, unordered: call.unordered, ignored: call.ignored });
  session.undoStack.push(() =>
    write(Object.hasOwn(run.domain, call.name) ? run.domain[call.name] : undefined),
  );
}
