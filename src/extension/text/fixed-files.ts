import * as vscode from 'vscode';

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions();
}

/** The common part of file systems whose files can be edited, but not listed, renamed or deleted. */
export abstract class FixedFiles {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  readonly readDirectory = refuse;
  readonly createDirectory = refuse;
  readonly rename = refuse;
  readonly delete = refuse;

  watch(): vscode.Disposable {
    return new vscode.Disposable(() => undefined);
  }
}
