import * as vscode from 'vscode';
import { loggedReply } from '../../reroll/rollout';
import type { RerollPlan } from '../../study/rerolls/reroll-plan';
import { runTitle } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import type { Destination } from '../../webview/protocol';
import { uriAbout } from '../text/run-uri';
import { DRAFT_SCHEME, DraftFiles } from './draft-files';

export interface Draft {
  plan: RerollPlan;
  /** The view that the reroll was started from, and returns to. */
  origin: Destination;
  /** The reply as the user has left it. */
  reply: string;
  close(): Promise<void>;
}

function isDraftTab(tab: vscode.Tab): tab is vscode.Tab & { input: vscode.TabInputTextDiff } {
  return tab.input instanceof vscode.TabInputTextDiff && tab.input.modified.scheme === DRAFT_SCHEME;
}

function replyIn(document: vscode.TextDocument): string {
  return document.getText().replaceAll('\r\n', '\n').trim();
}

export function isAsLogged({ source, at }: RerollPlan, reply: string): boolean {
  return reply === (loggedReply(source, at) ?? '').trim();
}

/** Rewritten replies, each shown as an editable diff until it is rerolled. */
export class Drafts implements vscode.CodeLensProvider {
  private readonly files = new DraftFiles();
  private readonly plans = new Map<string, Pick<Draft, 'plan' | 'origin'>>();

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerFileSystemProvider(DRAFT_SCHEME, this.files, {
        isCaseSensitive: true,
      }),
      vscode.languages.registerCodeLensProvider({ scheme: DRAFT_SCHEME }, this),
    ];
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const plan = this.plans.get(document.uri.toString())?.plan;
    if (!plan) return [];
    const title = isAsLogged(plan, replyIn(document))
      ? '$(edit) Change the reply here, then run the reroll'
      : '$(play) Run the reroll with this reply (you can edit it first)';
    return [
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: 'untold.runReroll' }),
    ];
  }

  async show(plan: RerollPlan, origin: Destination, reply: string): Promise<void> {
    const uriOf = (side: string): vscode.Uri =>
      uriAbout(plan.ref, DRAFT_SCHEME, `${side} ${this.plans.size + 1}.untold-reply`);
    const [logged, rewritten] = [uriOf('logged reply'), uriOf('new reply')];
    this.files.add(logged, loggedReply(plan.source, plan.at) ?? '', vscode.FilePermission.Readonly);
    this.files.add(rewritten, reply);
    this.plans.set(rewritten.toString(), { plan, origin });
    const title = `Reroll ${excerpt(runTitle(plan.source), 40)}, message ${plan.at}`;
    await vscode.commands.executeCommand('vscode.diff', logged, rewritten, title, {
      preview: false,
    });
  }

  /** The draft in the active tab or, failing that, the last one that is open. */
  async current(): Promise<Draft> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(isDraftTab);
    const tab = tabs.find(({ isActive, group }) => isActive && group.isActive) ?? tabs.at(-1);
    const draft = tab && this.plans.get(tab.input.modified.toString());
    if (!draft)
      throw new Error('No rewritten reply is open. Open a run in Untold and choose Reroll first.');
    const document = await vscode.workspace.openTextDocument(tab.input.modified);
    const close = async (): Promise<void> => {
      await document.save();
      const open = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(isDraftTab);
      await vscode.window.tabGroups.close(
        open.filter(({ input }) => input.modified.toString() === document.uri.toString()),
      );
    };
    return { ...draft, reply: replyIn(document), close };
  }
}
