import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { LOG_NAME, startLogService } from '../api';
import { openLog } from './log-editor';
import { inert } from './notify';
import { allTabs, isLogTab, type Sessions } from './sessions';
import { readSettings, saveSettings } from './settings';

const WAS_WELCOMED = 'wasWelcomed';
/** Opening a log starts the extension too, and the log's tab comes a moment later. */
const WELCOME_DELAY_MILLISECONDS = 2000;

/** Every format has one of these keys near its start, and few other files do. */
const LOG_KEY =
  /"(?:role|messages|traj|simulations|samples|steps|observations|span_?[iI]d|session_?[iI]d|payload)"\s*:/;
const CHARACTERS_TO_SEARCH = 65_536;

/** Suggests the example once, unless the user has already opened a log. */
export async function welcome({ globalState }: vscode.ExtensionContext): Promise<void> {
  if (globalState.get(WAS_WELCOMED) || !readSettings().showSuggestions) return;
  await globalState.update(WAS_WELCOMED, true);
  await setTimeout(WELCOME_DELAY_MILLISECONDS);
  if (allTabs().some(({ input }) => isLogTab(input))) return;
  const choice = await vscode.window.showInformationMessage(
    "Untold finds what went wrong in an AI agent's conversations. The example needs no model or key.",
    { title: 'Open the Example', command: 'untold.openExample' },
    { title: 'Open a Log', command: 'untold.open' },
  );
  if (choice) await vscode.commands.executeCommand(choice.command);
}

function mayBeLog(document: vscode.TextDocument): boolean {
  if (document.uri.scheme !== 'file' || !LOG_NAME.test(document.uri.path)) return false;
  const start = new vscode.Range(document.positionAt(0), document.positionAt(CHARACTERS_TO_SEARCH));
  return LOG_KEY.test(document.getText(start));
}

async function isLog(path: string, workerScript: string): Promise<boolean> {
  const worker = startLogService(workerScript);
  try {
    await worker.api.open(path, undefined);
    return (await worker.api.runCount(path)) > 0;
  } catch {
    return false;
  } finally {
    await worker.stop();
  }
}

/**
 * Offers to open in Untold a log that is shown as text. It offers at most once in a window, and
 * never after the user has opened a log there.
 */
export function offerToOpenLogs(sessions: Sessions, workerScript: string): vscode.Disposable[] {
  const tried = new Set<string>();
  let isOver = false;
  const mayOffer = (): boolean => !isOver && readSettings().showSuggestions;

  const consider = async (editor: vscode.TextEditor | undefined): Promise<void> => {
    if (!editor || !mayOffer()) return;
    const { uri } = editor.document;
    if (tried.has(uri.fsPath) || !mayBeLog(editor.document)) return;
    tried.add(uri.fsPath);
    if (!(await isLog(uri.fsPath, workerScript)) || !mayOffer()) return;
    isOver = true;
    const [open, never] = ['Open in Untold', "Don't Ask Again"];
    const message = inert(
      `${basename(uri.fsPath)} is an agent log. Untold can show its conversations.`,
    );
    const choice = await vscode.window.showInformationMessage(message, open, never);
    if (choice === open) await openLog(uri);
    if (choice === never) await saveSettings({ showSuggestions: false });
  };

  void consider(vscode.window.activeTextEditor);
  return [
    vscode.window.onDidChangeActiveTextEditor(consider),
    sessions.onDidOpen(() => (isOver = true)),
  ];
}
