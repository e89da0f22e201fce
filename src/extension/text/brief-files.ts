import * as vscode from 'vscode';
import type { RunRef } from '../../transcript/refs';
import { runTitle } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { label } from '../label-commands';
import type { LogSession } from '../log-session';
import type { Sessions } from '../sessions';
import type { TrackedRun } from '../tracked-run';
import { FixedFiles } from './fixed-files';
import { addressOf, uriAbout } from './run-uri';

const BRIEF_SCHEME = 'untold-brief';

/** Opens a run's brief in a text editor, since an input box holds only one line. */
export async function setBrief(session: LogSession, ref: RunRef): Promise<void> {
  const service = await session.service();
  const [run, name] = await Promise.all([session.track(ref), service.nameOf(ref)]);
  const uri = uriAbout(run, BRIEF_SCHEME, `${excerpt(runTitle(name))}.untold-brief`);
  await vscode.window.showTextDocument(uri, { preview: false });
}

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
      "$(save) Save what the user wanted and knew. A model plays the user from this. Leave it empty to use the log's own.";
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
    const { brief = '' } = await (await session.service()).run(ref);
    return Buffer.from(brief);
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
