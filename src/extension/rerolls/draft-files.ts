import * as vscode from 'vscode';

export const DRAFT_SCHEME = 'untold-draft';

interface DraftFile extends vscode.FileStat {
  content: Uint8Array;
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions();
}

/** Files in memory, because only a file system can offer an editable side of a diff. */
export class DraftFiles implements vscode.FileSystemProvider {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  readonly readDirectory = refuse;
  readonly createDirectory = refuse;
  readonly rename = refuse;
  private readonly files = new Map<string, DraftFile>();

  add(uri: vscode.Uri, text: string, permissions?: vscode.FilePermission): void {
    const content = Buffer.from(text);
    const file = {
      type: vscode.FileType.File,
      ctime: 0,
      mtime: 0,
      size: content.length,
      content,
      permissions,
    };
    this.files.set(uri.toString(), file);
  }

  stat(uri: vscode.Uri): DraftFile {
    const file = this.files.get(uri.toString());
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.stat(uri).content;
  }

  writeFile(uri: vscode.Uri, content: Uint8Array): void {
    Object.assign(this.stat(uri), { content, size: content.length, mtime: Date.now() });
  }

  delete(uri: vscode.Uri): void {
    this.files.delete(uri.toString());
  }

  watch(): vscode.Disposable {
    return new vscode.Disposable(() => undefined);
  }
}
