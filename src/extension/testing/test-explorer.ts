import { basename } from 'node:path';
import * as vscode from 'vscode';
import { readTestFile } from '../../api';
import { excerpt, printable } from '../../transcript/text';
import { onLine } from '../text/diagnostics';

const TEST_FILES = '**/*.untold.{yaml,yml}';
const PASSED_OVER = '**/node_modules/**';

/** Plays some of the tests, and reports them to `run`. */
export type TestRunner = (items: vscode.TestItem[], run: vscode.TestRun) => Promise<void>;

/** Lists the workspace's test files in the Testing view, and their faults in Problems. */
export class TestExplorer implements vscode.Disposable {
  private controller: vscode.TestController | undefined;
  private readonly problems = vscode.languages.createDiagnosticCollection('untold-tests');
  private readonly listeners: vscode.Disposable[];
  /** Updates take turns, so that a slow read cannot undo a later one. */
  private updating = Promise.resolve();

  constructor(private readonly runner: TestRunner) {
    const watcher = vscode.workspace.createFileSystemWatcher(TEST_FILES);
    // A folder that is moved or deleted gives one event, and none for the files in it.
    const anything = vscode.workspace.createFileSystemWatcher('**', true, true, false);
    const addIfTest = (document: vscode.TextDocument): void => {
      if (vscode.languages.match({ scheme: 'file', pattern: TEST_FILES }, document) > 0)
        void this.add(document.uri);
    };
    this.listeners = [
      watcher,
      anything,
      watcher.onDidCreate((uri) => this.add(uri)),
      watcher.onDidChange(async (uri) => {
        await this.add(uri);
        const item = this.controller?.items.get(uri.toString());
        if (item) this.controller?.invalidateTestResults(item);
      }),
      anything.onDidDelete((uri) => {
        if (this.removeUnder(uri)) void this.discover();
      }),
      vscode.workspace.onDidOpenTextDocument(addIfTest),
      vscode.workspace.onDidSaveTextDocument(addIfTest),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
    ];
    void this.discover();
  }

  items(): vscode.TestItem[] {
    return [...(this.controller?.items ?? [])].map(([, item]) => item);
  }

  add(uri: vscode.Uri): Promise<void> {
    return (this.updating = this.updating.then(() => this.update(uri)));
  }

  dispose(): void {
    for (const each of [...this.listeners, this.problems, this.controller]) each?.dispose();
  }

  private async discover(): Promise<void> {
    for (const uri of await vscode.workspace.findFiles(TEST_FILES, PASSED_OVER))
      await this.add(uri);
  }

  private refresh(): Promise<void> {
    this.controller?.items.replace([]);
    this.problems.clear();
    return this.discover();
  }

  private async update(uri: vscode.Uri): Promise<void> {
    const file = await readTestFile(uri.fsPath);
    // The Testing view appears with the first controller, so none is made until there is a test.
    const controller = (this.controller ??= this.createController());
    const id = uri.toString();
    const item = controller.items.get(id) ?? controller.createTestItem(id, '', uri);
    // A label would show `$(name)` as an icon.
    item.label = excerpt('test' in file ? file.test.name : basename(file.path), 200).replaceAll(
      '$(',
      '$ (',
    );
    item.description = vscode.workspace.asRelativePath(uri);
    item.range = new vscode.Range(file.line - 1, 0, file.line - 1, 0);
    const problem = 'message' in file ? printable(file.message) : undefined;
    item.error = problem && new vscode.MarkdownString().appendText(problem);
    this.problems.set(
      uri,
      problem === undefined ? [] : [onLine(file.line, problem, vscode.DiagnosticSeverity.Error)],
    );
    controller.items.add(item);
  }

  /** Returns whether there was a test at that path, or below it. */
  private removeUnder(uri: vscode.Uri): boolean {
    const gone = this.items().filter(({ id }) => `${id}/`.startsWith(`${uri.toString()}/`));
    for (const { id } of gone) {
      this.controller?.items.delete(id);
      this.problems.delete(vscode.Uri.parse(id));
    }
    return gone.length > 0;
  }

  private createController(): vscode.TestController {
    const controller = vscode.tests.createTestController('untold', 'Untold');
    controller.refreshHandler = () => this.refresh();
    const play = async (request: vscode.TestRunRequest): Promise<void> => {
      const { include = this.items(), exclude = [] } = request;
      const run = controller.createTestRun(request);
      try {
        await this.runner(
          include.filter((item) => !exclude.includes(item)),
          run,
        );
      } finally {
        run.end();
      }
    };
    controller.createRunProfile('Run', vscode.TestRunProfileKind.Run, play, true);
    return controller;
  }
}
