import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { copyAgentExample, copyBenchmarkExample } from '../api';
import { openLog } from './log-editor';

/** It shows the README, since VS Code opens the wrong walkthrough until it has loaded them all. */
async function offerSteps(folder: string): Promise<void> {
  const isWanted = await vscode.window.showInformationMessage(
    'These chats are made up. Their agent has a flaw in its prompt, which you can find, fix and test.',
    'Show the Steps',
  );
  const steps = vscode.Uri.file(join(folder, 'README.md'));
  if (isWanted) await vscode.commands.executeCommand('markdown.showPreviewToSide', steps);
}

/** Opens copies of the examples, so that edits and stored results outlive an update of Untold. */
export class Examples {
  constructor(private readonly context: vscode.ExtensionContext) {}

  async openAgentLog(): Promise<void> {
    const log = this.copyAgent();
    await openLog(vscode.Uri.file(log));
    void offerSteps(dirname(log));
  }

  /**
   * Opens the example as a workspace, because the agent is started in the workspace's folder and
   * the Testing view looks for tests there.
   */
  async openAgentFolder(): Promise<void> {
    const folder = vscode.Uri.file(dirname(this.copyAgent()));
    const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
    await vscode.commands.executeCommand('vscode.openFolder', folder, { forceNewWindow });
  }

  async openBenchmarkLog(): Promise<void> {
    const { extensionPath, globalStorageUri } = this.context;
    const folder = join(globalStorageUri.fsPath, 'benchmark');
    await openLog(vscode.Uri.file(copyBenchmarkExample(extensionPath, folder)));
  }

  private copyAgent(): string {
    const { extensionPath, globalStorageUri } = this.context;
    return copyAgentExample(extensionPath, join(globalStorageUri.fsPath, 'support-agent'));
  }
}
