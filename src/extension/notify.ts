import * as vscode from 'vscode';
import { BudgetSpent, ModelError } from '../api';
import type { ModelFault } from '../models/model-error';
import { messageOf, printable } from '../transcript/text';

/**
 * Breaks Markdown links. Notifications make `[text](command:…)` clickable, and their text may come
 * from a log or a server.
 */
export function inert(text: string): string {
  return printable(text).replaceAll('](', '] (');
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(inert(text));
}

export function warn(text: string): void {
  void vscode.window.showWarningMessage(inert(text));
}

const SETTINGS_AT_FAULT: Partial<Record<ModelFault, string>> = {
  unreachable: 'The setting is untold.endpoint.',
  'not-chat': 'The setting is untold.endpoint.',
  'not-found': 'The settings are untold.model (or untold.judgeModel) and untold.endpoint.',
  'rate-limit': 'The setting is untold.concurrency.',
};

const SETTING_OF_LIMIT: Record<BudgetSpent['limit'], string> = {
  tokens: 'untold.maxTotalTokens',
  cost: 'untold.maxCost',
  overrun: 'untold.maxOverrun',
};

/** The core knows nothing of the editor's settings, so they are named here. */
function describeFailure(error: unknown): string {
  const kept = 'What was finished is kept.';
  if (error instanceof ModelError)
    return `${error.message} ${SETTINGS_AT_FAULT[error.fault] ?? ''}`.trim();
  if (error instanceof BudgetSpent)
    return `${error.message} ${kept} Run the command again, or raise ${SETTING_OF_LIMIT[error.limit]}.`;
  if (error instanceof Error && error.name === 'TimeoutError')
    return `The command ran out of time. ${kept} Run it again, or raise untold.maxMinutes.`;
  return messageOf(error);
}

export async function showFailure(error: unknown): Promise<void> {
  if (error instanceof vscode.CancellationError) return;
  const message = describeFailure(error);
  const actions: { title: string; command: string; setting?: string }[] = [];
  if (error instanceof ModelError)
    actions.push({ title: 'Set Up Models', command: 'untold.setUpModels' });
  const setting = /(?<= )untold\.(?!config)[a-z]\w+/.exec(message)?.[0];
  if (setting !== undefined)
    actions.push({ title: 'Open the Setting', command: 'workbench.action.openSettings', setting });
  const choice = await vscode.window.showErrorMessage(inert(message), ...actions);
  if (choice) await vscode.commands.executeCommand(choice.command, choice.setting);
}

/** The user's answer to a prompt. Dismissing the prompt cancels the command. */
export async function answered<Value>(prompt: Thenable<Value | undefined>): Promise<Value> {
  const value = await prompt;
  if (value === undefined) throw new vscode.CancellationError();
  return value;
}

/** Runs work under a spinner in the status bar. */
export async function whileBusy<Result>(
  title: string,
  work: () => Promise<Result>,
): Promise<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, work);
}
