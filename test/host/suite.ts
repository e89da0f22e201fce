import assert from 'node:assert/strict';
import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import * as vscode from 'vscode';
import { bikeShop, EXAMPLE, RUNS } from '../support/example';
import { startModelServer } from '../support/model-server';

const { executeCommand } = vscode.commands;

async function until<Value>(get: () => Value | undefined | false): Promise<Value> {
  for (let attempt = 0; attempt < 300; attempt++) {
    const value = get();
    if (value) return value;
    await setTimeout(100);
  }
  throw new Error(`Timed out: ${get}`);
}

function problemsOf(name: string) {
  return vscode.languages
    .getDiagnostics()
    .filter(([uri, list]) => uri.path.includes(name) && list.length > 0);
}

async function openExample(name: string) {
  await executeCommand('workbench.action.closeAllEditors');
  const extension = vscode.extensions.getExtension('untold.untold')!;
  const uri = vscode.Uri.file(join(mkdtempSync(join(tmpdir(), 'untold ')), name));
  copyFileSync(join(extension.extensionPath, EXAMPLE), uri.fsPath);
  await executeCommand('untold.open', uri);
  return uri.fsPath;
}

async function openRunAsText(name: string, run: number) {
  await executeCommand('untold.openRunAsText', { log: await openExample(name), run });
  return vscode.window.activeTextEditor!.document;
}

function tabNames() {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .map(({ label, input }) =>
      input instanceof vscode.TabInputCustom ? label : `${label} as text`,
    )
    .join();
}

function reverseRuns(log: string) {
  const content = JSON.parse(readFileSync(log, 'utf8'));
  content.simulations.reverse();
  writeFileSync(log, JSON.stringify(content));
}

async function replaceText(document: vscode.TextDocument, text: string) {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  await vscode.workspace.applyEdit(edit);
  assert.ok(await document.save());
}

async function briefOf(log: string, run: number) {
  await executeCommand('untold.setBrief', { log, run });
  return vscode.window.activeTextEditor!.document;
}

export function defineSuite(test: (title: string, body: () => Promise<void>) => void) {
  test('every command in the manifest exists', async () => {
    const extension = vscode.extensions.getExtension('untold.untold')!;
    await extension.activate();
    const known = await vscode.commands.getCommands();
    assert.deepEqual(
      extension.packageJSON.contributes.commands.filter(({ command }) => !known.includes(command)),
      [],
    );
  });

  test('a log opens in the custom editor, writes nothing, and takes its problems with it', async () => {
    const log = await openExample('closing.json');
    assert.equal(
      (vscode.window.tabGroups.activeTabGroup.activeTab?.input as vscode.TabInputCustom).viewType,
      'untold.log',
    );
    await until(() => problemsOf('closing.json').length >= 4);
    assert.equal(existsSync(`${log}.untold`), false);
    await executeCommand('workbench.action.closeAllEditors');
    await until(() => problemsOf('closing.json').length === 0);
  });

  test('the examples open as copies, and have findings with no model', async () => {
    const { extensionPath } = vscode.extensions.getExtension('untold.untold')!;
    for (const [command, name] of [
      ['untold.openExample', 'made-up-chats'],
      ['untold.openBenchmarkExample', 'made-up-bike-hire'],
    ]) {
      await executeCommand(command);
      await until(() => problemsOf(name).length >= 3);
      const { uri } = vscode.window.tabGroups.activeTabGroup.activeTab!
        .input as vscode.TabInputCustom;
      assert.ok(!uri.fsPath.startsWith(join(extensionPath, 'examples')));
    }
  });

  test('a diagnostic sits on the claim, and points to the record', async () => {
    const document = await openRunAsText('claim.traj.json', RUNS.falsePlus);
    const diagnostic = vscode.languages
      .getDiagnostics(document.uri)
      .find(({ message }) => message.startsWith('The user said'))!;
    assert.equal(document.languageId, 'untold-run');
    assert.equal(diagnostic.source, 'Untold quick check');
    assert.equal(diagnostic.severity, vscode.DiagnosticSeverity.Error);
    assert.equal(document.getText(diagnostic.range), "I'm a Plus member");
    assert.equal(
      document.getText(diagnostic.relatedInformation![0].location.range),
      '"membership": "basic"',
    );
  });

  test("a missing disclosure points into the golden run's document", async () => {
    const document = await openRunAsText('golden.traj.json', RUNS.dearBike);
    const related = vscode.languages
      .getDiagnostics(document.uri)
      .flatMap((each) => each.relatedInformation ?? []);
    const { uri, range } = related.find(
      ({ message }) => message === 'In the passing run: Consequence',
    )!.location;
    assert.match((await vscode.workspace.openTextDocument(uri)).getText(range), /\$21/);
  });

  test('a disclosure has a hover that names its probe', async () => {
    const document = await openRunAsText('hover.traj.json', RUNS.lateCancelGolden);
    const position = document.positionAt(document.getText().indexOf('can only be cancelled'));
    const [hover] = await executeCommand<vscode.Hover[]>(
      'vscode.executeHoverProvider',
      document.uri,
      position,
    );
    assert.match(
      hover.contents.map((part) => (part as vscode.MarkdownString).value).join(),
      /Constraint.*classifier/,
    );
  });

  test("a finding's lens opens the golden information as a diff", async () => {
    const document = await openRunAsText('lens.traj.json', RUNS.lateCancel);
    const lenses = await executeCommand<vscode.CodeLens[]>(
      'vscode.executeCodeLensProvider',
      document.uri,
    );
    const { command, arguments: values } = lenses.find(
      (options) => options.command?.title === 'Reroll at message 4',
    )!.command!;
    await executeCommand(command, ...values!);
    const { original, modified } = vscode.window.tabGroups.activeTabGroup.activeTab
      ?.input as vscode.TabInputTextDiff;
    const [before, after] = await Promise.all(
      [original, modified].map((uri) => vscode.workspace.openTextDocument(uri)),
    );
    assert.doesNotMatch(before.getText(), /April 5/);
    assert.match(after.getText(), /April 5/);
  });

  test('a log that is cut short while open is read again, and its damage is placed', async () => {
    const log = await openExample('cut.traj.json');
    await until(() => problemsOf('cut.traj.json').length >= 4);
    await setTimeout(1000);
    writeFileSync(log, readFileSync(log).subarray(0, 12_000));
    await until(() =>
      vscode.languages
        .getDiagnostics(vscode.Uri.file(log))
        .some(({ message }) => message.includes('cut off')),
    );
  });

  test('a brief keeps its lines, and goes to its run after the runs are reordered', async () => {
    const log = await openExample('brief.traj.json');
    const last = JSON.parse(readFileSync(log, 'utf8')).simulations.length - 1;
    const document = await briefOf(log, 0);
    reverseRuns(log);
    await replaceText(document, 'One line.\n\nAnother.');
    assert.equal((await briefOf(log, last)).getText(), 'One line.\n\nAnother.');
    assert.doesNotMatch((await briefOf(log, 0)).getText(), /Another\./);
  });

  test('a text tab keeps its run, and its findings, after the runs are reordered', async () => {
    const document = await openRunAsText('order.traj.json', RUNS.falsePlus);
    const { log } = JSON.parse(Buffer.from(document.uri.query, 'base64url').toString());
    let hasChanged = false;
    const listener = vscode.languages.onDidChangeDiagnostics(() => {
      hasChanged ||= vscode.languages.getDiagnostics(document.uri).length === 0;
    });
    await setTimeout(1000);
    reverseRuns(log);
    await until(() => hasChanged && vscode.languages.getDiagnostics(document.uri).length > 0);
    listener.dispose();
    assert.match(document.getText(), /I'm a Plus member/);
  });

  test('the view and the results follow a rename, in VS Code and outside it', async () => {
    const log = await openExample('first.json');
    const [second, third] = ['second.json', 'third.json'].map((name) => join(dirname(log), name));
    await replaceText(await briefOf(log, 0), 'Mine');
    await executeCommand('workbench.action.closeActiveEditor');
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(vscode.Uri.file(log), vscode.Uri.file(second));
    await vscode.workspace.applyEdit(edit);
    await until(() => tabNames() === 'second.json' && problemsOf('second.json').length >= 4);
    await setTimeout(1000);
    renameSync(second, third);
    await until(() => tabNames() === 'third.json');
    assert.equal((await briefOf(third, 0)).getText(), 'Mine');
  });

  test("a folder's logs outlast an emptied log and a misspelt config", async () => {
    const first = await openExample('kept.json');
    const [second, config] = ['restarted.json', 'untold.config.json'].map((name) =>
      join(dirname(first), name),
    );
    copyFileSync(first, second);
    writeFileSync(config, '{\n"rules": { "false-sucess": "off" },\n"tools": { "pya": "edit" } }');
    await executeCommand('untold.open', vscode.Uri.file(dirname(first)));
    const configLines = () =>
      vscode.languages.getDiagnostics(vscode.Uri.file(config)).map(({ range }) => range.start.line);
    await until(() => configLines().join() === '1,2' && problemsOf('restarted.json').length >= 4);
    await setTimeout(1000);
    writeFileSync(second, '');
    await until(() => !problemsOf('restarted.json').length && problemsOf('kept.json').length >= 4);
    copyFileSync(first, second);
    await until(() => problemsOf('restarted.json').length >= 4);
  });

  // VS Code refuses every dialog in this suite. The browser suite agrees to this one.
  test('a judge on this machine is sent nothing until the user agrees', async () => {
    const server = await startModelServer(bikeShop);
    const settings = vscode.workspace.getConfiguration('untold');
    try {
      await settings.update('endpoint', server.url, true);
      await settings.update('model', 'scripted', true);
      await openExample('judged.traj.json');
      await until(() => problemsOf('judged.traj.json').length > 0);
      await executeCommand('untold.judgeLog');
      assert.deepEqual(server.requests, []);
    } finally {
      await settings.update('model', undefined, true);
      await server.stop();
    }
  });

  test('a gzipped log opens, and its findings are listed', async () => {
    const log = join(mkdtempSync(join(tmpdir(), 'untold ')), 'packed.traj.json.gz');
    writeFileSync(log, gzipSync(readFileSync(await openExample('plain.traj.json'))));
    await executeCommand('untold.open', vscode.Uri.file(log));
    await until(() => problemsOf('packed.traj.json.gz').length >= 4);
  });

  test('a workspace cannot choose the endpoint', async () => {
    const update = vscode.workspace
      .getConfiguration('untold')
      .update('endpoint', 'elsewhere', vscode.ConfigurationTarget.Workspace);
    await assert.rejects(Promise.resolve(update), /only into User settings/i);
  });
}
