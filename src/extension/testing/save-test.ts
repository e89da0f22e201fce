import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { checkConfigFile, draftTest, writeTestFile } from '../../api';
import type { SaveTestOptions, TestDraft } from '../../api/save-test';
import { refOf } from '../../transcript/refs';
import type { Destination } from '../../webview/protocol';
import type { LogSession } from '../log-session';
import { answered, inert } from '../notify';
import type { TestExplorer } from './test-explorer';

const DEFAULT_FOLDER = 'untold-tests';

/** Suggests the folder of the workspace's other tests. A relative answer counts from the workspace. */
async function askForFolder(explorer: TestExplorer): Promise<string> {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const other = explorer.items().at(-1)?.uri;
  const suggested = other ? dirname(other.fsPath) : join(root ?? homedir(), DEFAULT_FOLDER);
  const folder = await answered(
    vscode.window.showInputBox({
      title: 'Save as test',
      prompt: 'The folder for the test file.',
      value: vscode.workspace.asRelativePath(suggested, false),
      ignoreFocusOut: true,
      validateInput: (text) => (text.trim() === '' ? 'Name a folder.' : undefined),
    }),
  );
  return resolve(root ?? homedir(), folder.trim());
}

function askForMistake(): Promise<string> {
  return answered(
    vscode.window.showInputBox({
      title: 'What did the agent do wrong?',
      prompt:
        'Untold knows of no mistake in this run. Describe one for the test to catch, or cancel and review the run first.',
      placeHolder: 'It cancelled the order without mentioning the fee.',
      ignoreFocusOut: true,
      validateInput: (text) => (text.trim() === '' ? 'Describe the mistake.' : undefined),
    }),
  );
}

/** Saves a finding, or else what went wrong in a run, as a test file, and opens that. */
export async function saveAsTest(
  session: LogSession,
  destination: Destination,
  explorer: TestExplorer,
): Promise<void> {
  // A config that is broken may have been meant to mask something.
  session.configs.forEach(checkConfigFile);
  const run = await session.track(destination);
  const draftWith = async (choice: Partial<SaveTestOptions>): Promise<TestDraft | undefined> => {
    const ref = refOf(await session.locate(run));
    return draftTest(await session.service(), ref, { ...session.optionsFor(ref), ...choice });
  };
  const draft =
    (await draftWith({ finding: destination.finding })) ??
    (await draftWith({ mistake: (await askForMistake()).trim() }));
  if (!draft) return;

  const uri = vscode.Uri.file(await writeTestFile(await askForFolder(explorer), draft.test));
  await explorer.add(uri);
  await vscode.window.showTextDocument(uri, { preview: false });
  void offerToRun(uri, draft.notice);
}

async function offerToRun(uri: vscode.Uri, notice: string): Promise<void> {
  const message = inert(`Saved ${vscode.workspace.asRelativePath(uri)}. ${notice}`);
  if (await vscode.window.showInformationMessage(message, 'Run the Test'))
    await vscode.commands.executeCommand('testing.run.uri', uri);
}
