import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { describeAgentRisk, OwnAgent } from '../../api';
import { printable } from '../../transcript/text';
import { answered, warn } from '../notify';
import type { Settings } from '../settings';

/** The agent that the user's settings name, if they name one. */
export function ownAgentOf({ agent, agentVersion, agentTimeout }: Settings): OwnAgent | undefined {
  if (agent === '') return undefined;
  if (!vscode.workspace.isTrusted) {
    throw new Error(
      'Restricted Mode does not allow Untold to run your agent. Trust this workspace, or clear untold.agent to have a model play the agent.',
    );
  }
  return new OwnAgent({
    address: agent,
    // This is never the log's folder, since a file that came with the log could then be run as the
    // agent.
    folder: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir(),
    version: agentVersion || undefined,
    timeoutSeconds: agentTimeout,
    onNotice: warn,
  });
}

/** Cancels the command unless the user agrees. It asks each time, since the workspace may have changed. */
export async function confirmOwnAgent(agent: OwnAgent | undefined): Promise<void> {
  if (!agent) return;
  const options = { modal: true, detail: printable(describeAgentRisk(agent)) };
  await answered(
    vscode.window.showWarningMessage(
      'Run your agent? Its tools may be real.',
      options,
      'Run My Agent',
    ),
  );
}
