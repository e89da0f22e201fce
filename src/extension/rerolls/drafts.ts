import * as vscode from 'vscode';
import { armOfReply, loggedReply } from '../../api';
import type { RerollPoint } from '../../reroll/start-point';
import { runTitle } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import type { Destination } from '../../webview/protocol';
import { uriAbout } from '../text/run-uri';
import { DRAFT_SCHEME, DraftFiles } from './draft-files';

export interface Draft {
  point: RerollPoint;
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

/** Rewritten replies, each shown as an editable diff until it is rerolled. */
export class Drafts implements vscode.CodeLensProvider {
  private readonly files = new DraftFiles();
  private readonly points = new Map<string, Pick<Draft, 'point' | 'origin'>>();

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerFileSystemProvider(DRAFT_SCHEME, this.files, {
        isCaseSensitive: true,
      }),
      vscode.languages.registerCodeLensProvider({ scheme: DRAFT_SCHEME }, this),
    ];
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const point = this.points.get(document.uri.toString())?.point;
    if (!point) return [];
    const title =
      armOfReply(point, replyIn(document)) === 'unchanged'
        ? '$(edit) Change the reply here, then run the reroll'
        : '$(play) Run the reroll with this reply (you can edit it first)';
    return [
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: 'untold.runReroll' }),
    ];
  }

  async show(point: RerollPoint, origin: Destination, reply: string): Promise<void> {
    const uriOf = (side: string): vscode.Uri =>
      uriAbout(point.ref, DRAFT_SCHEME, `${side} ${this.points.size + 1}.untold-reply`);
    const [logged, rewritten] = [uriOf('logged reply'), uriOf('new reply')];
    this.files.add(
      logged,
      loggedReply(point.source, point.at) ?? '',
      vscode.FilePermission.Readonly,
    );
    this.files.add(rewritten, reply);
    this.points.set(rewritten.toString(), { point, origin });
    const title = `Reroll ${excerpt(runTitle(point.source), 40)}, message ${point.at}`;
    await vscode.commands.executeCommand('vscode.diff', logged, rewritten, title, {
      preview: false,
    });
  }

  /** The draft in the active tab or, failing that, the last one that is open. */
  async current(): Promise<Draft> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(isDraftTab);
    const tab = tabs.find(({ isActive, group }) => isActive && group.isActive) ?? tabs.at(-1);
    const draft = tab && this.points.get(tab.input.modified.toString());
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
