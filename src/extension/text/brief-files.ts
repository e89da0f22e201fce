import * as vscode from 'vscode';
import { findBrief } from '../../api';
import { label } from '../label-commands';
import type { LogSession } from '../log-session';
import type { Sessions } from '../sessions';
import type { TrackedRun } from '../tracked-run';
import { FixedFiles } from './fixed-files';
import { addressOf } from './run-uri';

export const BRIEF_SCHEME = 'untold-brief';

/** Each run's brief as a file. Saving it stores the user's own brief. */
export class BriefFiles extends FixedFiles implements vscode.CodeLensProvider {
  constructor(private readonly sessions: Sessions) {
    super();
  }

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerFileSystemProvider(BRIEF_SCHEME, this, { isCaseSensitive: true }),
      vscode.languages.registerCodeLensProvider({ scheme: BRIEF_SCHEME }, this),
    ];
  }

  provideCodeLenses(): vscode.CodeLens[] {
    const title =
      '$(save) Save this brief. A model plays the user from it. Leave it empty to undo your changes.';
    const command = 'workbench.action.files.save';
    return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command })];
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const { length: size } = await this.readFile(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const [session, run] = this.runOf(uri);
    const ref = await session.locate(run);
    const { text } = await findBrief(await session.service(), ref);
    return Buffer.from(text);
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const [session, run] = this.runOf(uri);
    const text = Buffer.from(content).toString().replaceAll('\r\n', '\n').trim();
    await label(session, [[run, { kind: 'brief', value: text || null }]]);
  }

  private runOf(uri: vscode.Uri): [LogSession, TrackedRun] {
    const address = addressOf(uri);
    if (address?.identity === undefined) throw vscode.FileSystemError.FileNotFound(uri);
    return [this.sessions.of(address.log), { ...address, identity: address.identity }];
  }
}
