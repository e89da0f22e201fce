import * as vscode from 'vscode';
import { ChatTools } from './chat-tools';
import { registerCommands } from './commands';
import { Examples } from './examples';
import { LogEditor } from './log-editor';
import { offerToOpenLogs, welcome } from './offers';
import { Keys } from './providers/keys';
import { Renames } from './renames/renames';
import { Drafts } from './rerolls/drafts';
import { Sessions } from './sessions';
import { reopenStartupLogs } from './startup-tabs';
import { showStatus } from './status-bar';
import { TestPlayer } from './testing/run-tests';
import { SampleDocuments } from './testing/sample-documents';
import { TestExplorer } from './testing/test-explorer';
import { BriefFiles } from './text/brief-files';
import { showConfigProblems } from './text/config-problems';
import { RunDocuments } from './text/run-documents';

export function activate(context: vscode.ExtensionContext): void {
  const bundle = vscode.Uri.joinPath(context.extensionUri, 'dist');
  const output = vscode.window.createOutputChannel('Untold', { log: true });
  const workerScript = vscode.Uri.joinPath(bundle, 'worker.js').fsPath;
  const sessions = new Sessions(workerScript, context.workspaceState);
  const editor = new LogEditor(sessions, bundle);
  const drafts = new Drafts(context.workspaceState);
  const keys = new Keys(context.secrets);
  const samples = new SampleDocuments();
  const tests = new TestExplorer((items, run) => new TestPlayer(items, run, samples).play(keys));
  context.subscriptions.push(
    output,
    sessions,
    tests,
    samples.register(),
    ...drafts.register(),
    ...new RunDocuments(sessions, output).register(),
    ...new BriefFiles(sessions).register(),
    ...new Renames(sessions).register(),
    ...editor.register(),
    ...new ChatTools(sessions, workerScript).register(),
    ...showStatus(sessions),
    ...showConfigProblems(sessions, output),
    ...offerToOpenLogs(sessions, workerScript),
    reopenStartupLogs(context.workspaceState),
    ...registerCommands({
      sessions,
      editor,
      drafts,
      keys,
      tests,
      samples,
      output,
      examples: new Examples(context),
      home: context.extensionUri,
    }),
  );
  void welcome(context);
}
