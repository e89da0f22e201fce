import { statSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import {
  exportRollouts,
  listRolloutGroups,
  REPORT_FORMATS,
  suggestInstruction,
  writeReport,
} from '../api';
import { counted, excerpt } from '../transcript/text';
import type { LogSession } from './log-session';
import { answered, inert, inform, whileBusy } from './notify';

const FORMAT_NAMES = { html: 'HTML, one file with charts', md: 'Markdown', csv: 'Findings as CSV' };

/** Compares inodes, because links and case-insensitive disks give one file several paths. */
function isSameFile(path: string, other: string): boolean {
  const [a, b] = [path, other].map((each) =>
    statSync(each, { bigint: true, throwIfNoEntry: false }),
  );
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

/** The dialog asks before it replaces a file. */
export async function askWhereToSave(session: LogSession, suffix: string): Promise<vscode.Uri> {
  const defaultUri = vscode.Uri.file(
    session.path.replace(/(?:\.traj)?\.\w+(?:\.gz)?$/, '') + suffix,
  );
  const uri = await answered(vscode.window.showSaveDialog({ defaultUri }));
  if (session.logs.some((log) => isSameFile(log, uri.fsPath)))
    throw new Error('Untold never writes over a log. Choose another name.');
  return uri;
}

async function save(
  session: LogSession,
  suffix: string,
  write: () => Promise<string>,
): Promise<vscode.Uri> {
  const uri = await askWhereToSave(session, suffix);
  await vscode.workspace.fs.writeFile(uri, Buffer.from(await whileBusy('Writing', write)));
  return uri;
}

export async function saveReport(session: LogSession): Promise<void> {
  const items = REPORT_FORMATS.map((format) => ({ format, label: FORMAT_NAMES[format] }));
  const { format } = await answered(vscode.window.showQuickPick(items, { title: 'Report' }));
  const uri = await save(session, `.report.${format}`, async () =>
    writeReport(await session.service(), session.logs, await session.refs(), format, (ref) =>
      session.optionsFor(ref),
    ),
  );
  if (
    await vscode.window.showInformationMessage(
      inert(
        `Saved ${basename(uri.fsPath)}. It quotes the log, so check it for personal data before you share it.`,
      ),
      'Open',
    )
  ) {
    await (format === 'html' && !vscode.env.remoteName
      ? vscode.env.openExternal(uri)
      : vscode.commands.executeCommand('vscode.open', uri));
  }
}

export async function saveRollouts(session: LogSession): Promise<void> {
  const service = await session.service();
  const items = (await listRolloutGroups(service, session.path)).map(({ name, meaning, ids }) => ({
    name,
    label: excerpt(name),
    description: `${counted(ids.length, 'rollout')}: ${meaning}`,
    picked: true,
  }));
  const title = 'Export which rollouts?';
  const picked = await answered(vscode.window.showQuickPick(items, { title, canPickMany: true }));
  if (picked.length === 0) {
    inform('Nothing was exported, because nothing was ticked.');
    return;
  }
  const chosen = picked.map(({ name }) => name);
  const uri = await save(session, '.rollouts.traj.json', async () =>
    JSON.stringify(await exportRollouts(service, session.path, chosen)),
  );
  inform(`Saved ${basename(uri.fsPath)}.`);
}

export async function showInfoDis(session: LogSession): Promise<void> {
  const { instruction } = await suggestInstruction(
    await session.service(),
    await session.refs(),
    (ref) => session.optionsFor(ref),
  );
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({
      content: instruction,
      language: 'untold-reply',
    }),
  );
  inform(
    "Paste this into your agent's system prompt. It asks the agent to say what these runs left untold.",
  );
}

export async function addLogs(session: LogSession): Promise<void> {
  const options = {
    title: 'Add logs to show beside this one',
    canSelectMany: true,
    defaultUri: vscode.Uri.file(session.path),
  };
  for (const { fsPath } of await answered(vscode.window.showOpenDialog(options)))
    await session.add(fsPath);
}
