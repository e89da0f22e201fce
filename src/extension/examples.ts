import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { copyAgentExample, copyBenchmarkExample } from '../api';
import { openLog } from './log-editor';

/** Opens copies of the examples, so that edits and stored results outlive an update of Untold. */
export class Examples {
  constructor(private readonly context: vscode.ExtensionContext) {}

  async openAgentLog(): Promise<void> {
    await openLog(vscode.Uri.file(this.copyAgent()));
    void this.offerWalkthrough();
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

  private async offerWalkthrough(): Promise<void> {
    const isWanted = await vscode.window.showInformationMessage(
      'These chats are made up. Their agent has a flaw in its prompt, which you can find, fix and test.',
      'Show the Steps',
    );
    const walkthrough = `${this.context.extension.id}#start`;
    if (isWanted)
      await vscode.commands.executeCommand('workbench.action.openWalkthrough', walkthrough, true);
  }
}
