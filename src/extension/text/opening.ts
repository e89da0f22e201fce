import * as vscode from 'vscode';
import type { Destination } from '../../webview/protocol';
import type { LogSession } from '../log-session';
import { toRange } from './diagnostics';
import { runUri } from './run-uri';

export async function openRunAsText(session: LogSession, destination: Destination): Promise<void> {
  const service = await session.service();
  const [first] = (await service.problems(destination, session.optionsFor(destination))).findings;
  const options = { preview: false, selection: first && toRange(first.range) };
  await vscode.window.showTextDocument(
    await runUri(session, destination, await service.nameOf(destination)),
    options,
  );
}

export async function revealInSource(
  session: LogSession,
  { log, run, index = 0 }: Destination,
): Promise<void> {
  const [range] = await (await session.service()).locate(log, [{ run, index, start: 0, end: 0 }]);
  if (!range)
    throw new Error(
      'This run is compressed or kept in another file, so the log has no line to show. Use “Untold: Open Run as Text” instead.',
    );
  const selection = new vscode.Range(
    range.start.line - 1,
    range.start.column - 1,
    range.end.line - 1,
    range.end.column - 1,
  );
  // A command is used, because the API refuses to open a file of over 50 MB.
  await vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(log), 'default', {
    selection,
    viewColumn: vscode.ViewColumn.Beside,
  });
}
