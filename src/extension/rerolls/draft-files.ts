import * as vscode from 'vscode';
import type { Tab } from '../../webview/protocol';
import { FixedFiles } from '../text/fixed-files';
import type { TrackedRun } from '../tracked-run';

export const DRAFT_SCHEME = 'untold-draft';

const KEY = 'drafts';

/** Where a reroll starts. The rest is worked out when it is run, from the log as it is then. */
export interface DraftStart {
  run: TrackedRun;
  at: number;
  golden: TrackedRun | undefined;
  /** The golden reply as it was drafted, before any edit of the user's. */
  goldenReply?: string;
  /** The tab of the view that the reroll was started from, and returns to. */
  tab: Tab;
}

export interface SavedDraft extends DraftStart {
  logged: { uri: string; text: string };
  edited: { uri: string; text: string };
}

/** Both sides of each draft, as files, because only a file system can offer an editable side of a diff. */
export class DraftFiles extends FixedFiles implements vscode.FileSystemProvider {
  constructor(private readonly memory: vscode.Memento) {
    super();
  }

  all(): SavedDraft[] {
    return this.memory.get<SavedDraft[]>(KEY, []);
  }

  async replaceAll(drafts: readonly SavedDraft[]): Promise<void> {
    await this.memory.update(KEY, drafts);
  }

  draftEditedAt(uri: vscode.Uri): SavedDraft | undefined {
    return this.all().find(({ edited }) => edited.uri === uri.toString());
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { length: size } = this.readFile(uri);
    const permissions = this.draftEditedAt(uri) ? undefined : vscode.FilePermission.Readonly;
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size, permissions };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    const sides = this.all().flatMap(({ logged, edited }) => [logged, edited]);
    const side = sides.find((each) => each.uri === uri.toString());
    if (!side) throw vscode.FileSystemError.FileNotFound(uri);
    return Buffer.from(side.text);
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    if (!this.draftEditedAt(uri)) throw vscode.FileSystemError.FileNotFound(uri);
    const edited = { uri: uri.toString(), text: Buffer.from(content).toString() };
    await this.replaceAll(
      this.all().map((draft) => (draft.edited.uri === edited.uri ? { ...draft, edited } : draft)),
    );
  }
}
