import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { describeProposal, showRequest } from '../../api';
import type { ModelProvider } from '../../api/models';
import type { Proposal } from '../../api/proposal';
import type { Budget } from '../../models/budget';
import { printable } from '../../transcript/text';
import { answered } from '../notify';

const REQUEST_SCHEME = 'untold-request';
const SEND = 'Send';
const SHOW = 'Show a Request';

export interface Choice<Value> extends vscode.QuickPickItem {
  value: Value;
  proposal: Proposal;
}

export interface ChoiceOptions {
  title: string;
  /** What else the user should know before choosing. */
  notes?: readonly string[];
}

function separator(label: string): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

/**
 * The document is read-only, since an untitled one would ask to be saved and would be backed up to
 * disk.
 */
async function showReadOnly(text: string): Promise<void> {
  const provider = vscode.workspace.registerTextDocumentContentProvider(REQUEST_SCHEME, {
    provideTextDocumentContent: () => text,
  });
  try {
    const path = '/What is sent.untold-request';
    const uri = vscode.Uri.from({ scheme: REQUEST_SCHEME, path, query: randomUUID() });
    await vscode.window.showTextDocument(uri, { preview: true });
  } finally {
    provider.dispose();
  }
}

/** Tells the user what a command will send, where and at what cost, and has them agree. */
export class Consent {
  constructor(
    private readonly provider: ModelProvider,
    private readonly budget: Budget,
  ) {}

  /** Cancels the command unless the user agrees. One request that stays on this machine needs no question. */
  async confirm(proposal: Proposal, source = 'this log'): Promise<void> {
    const unasked = this.provider.isOnThisMachine ? 1 : 0;
    if (proposal.estimate.requests <= unasked) return;
    const question = `Send text from ${source} to ${this.provider.destination}?`;
    const options = { modal: true, detail: this.describe(proposal) };
    const answer = await answered(
      vscode.window.showInformationMessage(question, options, SEND, SHOW),
    );
    if (answer === SEND) return;

    await this.show(proposal);
    // A quick pick is used, because a modal dialog would stop the user from scrolling through the
    // request.
    const choice = await vscode.window.showQuickPick([SEND, 'Cancel'], {
      title: question,
      placeHolder: 'Nothing has been sent yet.',
      ignoreFocusOut: true,
    });
    if (choice !== SEND) throw new vscode.CancellationError();
  }

  /** Asks how much work to do. Each row states its cost; text that leaves this machine is confirmed too. */
  async choose<Value>(
    choices: readonly Choice<Value>[],
    { title, notes = [] }: ChoiceOptions,
  ): Promise<Value> {
    const proposal = choices[0]?.proposal;
    if (!proposal) throw new vscode.CancellationError();
    const show = { label: '$(eye) Show what is sent', description: 'with a real request' };
    const items = [
      ...choices,
      separator('Before you choose'),
      ...proposal.models.map((label) => ({ label: `$(hubot) ${printable(label)}` })),
      show,
      ...notes.map((note) => ({ label: '$(info)', description: printable(note) })),
    ];
    const placeHolder = `Text from the log goes to ${this.provider.destination}.`;
    for (;;) {
      const item = await answered(
        vscode.window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true }),
      );
      if (item === show) await this.show(proposal);
      const choice = choices.find((each) => each === item);
      if (!choice) continue;
      if (!this.provider.isOnThisMachine) await this.confirm(choice.proposal);
      return choice.value;
    }
  }

  private describe(proposal: Proposal): string {
    const lines = [...describeProposal(proposal, this.budget), this.provider.caveat];
    return printable(lines.filter(Boolean).join('\n\n'));
  }

  private async show(proposal: Proposal): Promise<void> {
    const heading = `Nothing has been sent yet. This would go to ${this.provider.destination}:`;
    const requests = (await proposal.samples()).map(showRequest);
    await showReadOnly([heading, this.describe(proposal), ...requests].join('\n\n'));
  }
}
