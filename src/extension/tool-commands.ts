import * as vscode from 'vscode';
import type { ToolEntry } from '../analysis/save-tool-kinds';
import { configPathFor, isUnconfirmed, KIND_MEANINGS, saveToolKinds, summariseTools } from '../api';
import { groupBy } from '../transcript/group-by';
import { callsOf, TOOL_KINDS, type ToolKind } from '../transcript/run';
import { counted, excerpt } from '../transcript/text';
import type { Destination } from '../webview/protocol';
import type { LogSession } from './log-session';
import { answered, inform } from './notify';

// A tool's kind holds for every run, so it goes into the configuration.

type EntriesByFile = readonly (readonly [path: string, entries: ToolEntry[]])[];

async function save(session: LogSession, files: EntriesByFile): Promise<void> {
  for (const [path, entries] of files) await saveToolKinds(path, entries);
  session.reload();
}

export async function setToolKind(session: LogSession, destination: Destination): Promise<void> {
  const run = await (await session.service()).reviewedRun(destination, session.judgeChoice);
  const calls = [...(run.messages[destination.index ?? -1]?.calls ?? []), ...callsOf(run)];
  if (calls.length === 0) throw new Error('This run calls no tool. Open a run that does.');
  const tools = [...groupBy(calls, ({ name }) => name).values()].map(([call]) => ({
    label: excerpt(call.name),
    description: call.kind,
    call,
  }));
  const { call } = await answered(vscode.window.showQuickPick(tools, { title: 'Which tool?' }));
  const kinds = TOOL_KINDS.map((kind) => ({ label: kind, description: KIND_MEANINGS[kind] }));
  // The view takes the focus back when the first list closes, which would dismiss this one.
  const { label: kind } = await answered(
    vscode.window.showQuickPick(kinds, { title: 'What does it do?', ignoreFocusOut: true }),
  );

  const path = configPathFor(destination.log);
  const { name, unordered, ignored } = call;
  const before = Object.hasOwn(run.domain, name) ? run.domain[name] : undefined;
  await save(session, [[path, [[name, { kind, unordered, ignored }]]]]);
  session.undoStack.push(() => save(session, [[path, [[name, before]]]]));
}

/** Saves each kind in the configuration of every log in which that tool is still unconfirmed. */
export async function confirmTools(
  session: LogSession,
  kinds: readonly [string, ToolKind][],
): Promise<void> {
  const configs = new Map(session.logs.map((log) => [log, configPathFor(log)]));
  const runsByFile = groupBy(await session.refs(), ({ log }) => configs.get(log) ?? '');
  const files = [...runsByFile].flatMap(([path, refs]): EntriesByFile => {
    const tools = summariseTools(refs.flatMap((ref) => session.summaries.get(ref) ?? []));
    const unconfirmed = new Set(tools.filter(isUnconfirmed).map(({ name }) => name));
    const entries = kinds.filter(([name]) => unconfirmed.has(name));
    return entries.length > 0 ? [[path, entries]] : [];
  });
  if (files.length === 0) return;
  await save(session, files);
  const removals = files.map(
    ([path, entries]) => [path, entries.map(([name]): ToolEntry => [name, undefined])] as const,
  );
  session.undoStack.push(() => save(session, removals));
  const paths = files.map(([path]) => vscode.workspace.asRelativePath(path)).join(' and ');
  inform(`Saved ${counted(kinds.length, 'tool kind')} in ${paths}. Edit that file to change one.`);
}
