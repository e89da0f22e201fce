import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { loggedReply } from '../../api';
import { runTitle, type Run } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { allTabs } from '../sessions';
import { uriAbout } from '../text/run-uri';
import { DRAFT_SCHEME, DraftFiles, type DraftStart } from './draft-files';

export interface Draft extends DraftStart {
  /** The reply as the user has left it. */
  reply: string;
  close(): Promise<void>;
}

/** VS Code drops its request for lenses if an editor loses the focus just as it opens. */
const LENS_RETRY_MS = 2000;

type DraftTab = vscode.Tab & { input: vscode.TabInputTextDiff };

function isDraftTab(tab: vscode.Tab): tab is DraftTab {
  return tab.input instanceof vscode.TabInputTextDiff && tab.input.modified.scheme === DRAFT_SCHEME;
}

function tabsOf(editedUri: string): DraftTab[] {
  return allTabs()
    .filter(isDraftTab)
    .filter(({ input }) => input.modified.toString() === editedUri);
}

function replyIn(document: vscode.TextDocument): string {
  return document.getText().replaceAll('\r\n', '\n').trim();
}

/**
 * Rewritten replies, each shown as an editable diff until it is rerolled. They are saved across
 * restarts.
 */
export class Drafts implements vscode.CodeLensProvider {
  private readonly files: DraftFiles;
  private readonly lensChanges = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.lensChanges.event;

  constructor(memory: vscode.Memento) {
    this.files = new DraftFiles(memory);
  }

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerFileSystemProvider(DRAFT_SCHEME, this.files, {
        isCaseSensitive: true,
      }),
      vscode.languages.registerCodeLensProvider({ scheme: DRAFT_SCHEME }, this),
    ];
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const draft = this.files.draftEditedAt(document.uri);
    if (!draft) return [];
    const title =
      replyIn(document) === draft.logged.text.trim()
        ? '$(edit) Change the reply here, then run the reroll'
        : '$(play) Run the reroll with this reply (you can edit it first)';
    return [
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: 'untold.runReroll' }),
    ];
  }

  async show(start: DraftStart, source: Run, reply: string): Promise<void> {
    const id = randomUUID();
    const uriOf = (side: string): vscode.Uri => {
      const uri = uriAbout(start.run, DRAFT_SCHEME, `${side}.untold-reply`);
      return uri.with({ authority: id });
    };
    const [logged, edited] = [uriOf('logged reply'), uriOf('new reply')];
    const draft = {
      ...start,
      logged: { uri: logged.toString(), text: loggedReply(source, start.at) ?? '' },
      edited: { uri: edited.toString(), text: reply },
    };
    const stillOpen = this.files.all().filter((each) => tabsOf(each.edited.uri).length > 0);
    await this.files.replaceAll([...stillOpen, draft]);
    const title = `Reroll ${excerpt(runTitle(source), 40)}, message ${start.at}`;
    await vscode.commands.executeCommand('vscode.diff', logged, edited, title, { preview: false });
    setTimeout(() => this.lensChanges.fire(), LENS_RETRY_MS);
  }

  /** The draft in the active tab or, failing that, the last one that is open. */
  async current(): Promise<Draft> {
    const tabs = allTabs().filter(isDraftTab);
    const tab = tabs.find(({ isActive, group }) => isActive && group.isActive) ?? tabs.at(-1);
    const draft = tab && this.files.draftEditedAt(tab.input.modified);
    if (!draft)
      throw new Error('No rewritten reply is open. Open a run in Untold and choose Reroll first.');
    const document = await vscode.workspace.openTextDocument(tab.input.modified);
    const close = async (): Promise<void> => {
      await document.save();
      await vscode.window.tabGroups.close(tabsOf(draft.edited.uri));
    };
    return { ...draft, reply: replyIn(document), close };
  }
}
