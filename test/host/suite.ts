import assert from 'node:assert/strict';
import { copyFileSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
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

  test('the judge labels a whole log once', async () => {
    const server = await startModelServer(bikeShop);
    const settings = vscode.workspace.getConfiguration('untold');
    try {
      await settings.update('endpoint', server.url, true);
      await settings.update('model', 'scripted', true);
      await openExample('judged.traj.json');
      await until(() => problemsOf('judged.traj.json').length > 0);
      await executeCommand('untold.judgeLog');
      await executeCommand('untold.judgeLog');
      assert.equal(server.requests.length, 12);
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
