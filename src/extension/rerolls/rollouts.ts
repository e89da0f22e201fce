import * as vscode from 'vscode';
import type { RolloutListener, RolloutPlan, RolloutSettings } from '../../api/rollout-plan';
import type { WorkOptions } from '../../models/concurrently';
import type { Rollout } from '../../reroll/rollout';
import { counted, excerpt, printable } from '../../transcript/text';
import type { LogEditor } from '../log-editor';
import type { LogSession } from '../log-session';
import { answered, warn, withProgress } from '../notify';
import type { Models } from '../providers/models';
import { budgetOf, readSettings, withinTimeCap } from '../settings';

/** What each command that plays rollouts works with. */
export interface RolloutCommand {
  session: LogSession;
  editor: LogEditor;
  settings: RolloutSettings;
  /** Where the requests go. */
  destination: string;
}

async function approveInDialog(call: string, grounds: string): Promise<boolean> {
  const options = { modal: true, detail: printable(`${call}\n\n${grounds}`) };
  return (
    (await vscode.window.showWarningMessage(
      'Let the agent make this call?',
      options,
      'Make the Call',
    )) !== undefined
  );
}

export function rolloutSettingsOf(models: Models, bridgeScript: string): RolloutSettings {
  const settings = readSettings();
  const { environment: kind, maxSteps, maxTokens, maxSeconds } = settings;
  if (kind !== 'recorded' && !vscode.workspace.isTrusted) {
    throw new Error(
      `The ${kind} environment runs a program, which Restricted Mode does not allow. Trust this workspace, or set untold.environment to "recorded".`,
    );
  }
  if (kind === 'mcp' && settings.mcpServer === '')
    throw new Error(
      'The mcp environment needs a server. Set untold.mcpServer to its command line or address.',
    );
  const environment = {
    kind,
    bridgeScript,
    toolsFile: settings.toolsFile || undefined,
    python: settings.python || undefined,
    mcpServer: settings.mcpServer || undefined,
    approve: settings.askToApprove ? approveInDialog : undefined,
  };
  return {
    modelsFor: (source, userModel) => models.players(source, userModel),
    judge: models.judge(),
    environment,
    caps: { steps: maxSteps, tokens: maxTokens, seconds: maxSeconds },
    budget: budgetOf(settings),
  };
}

/** Asks how many samples to take. Choosing a row is the user's agreement to the spending that it states. */
export async function askForSamples(
  { destination }: RolloutCommand,
  title: string,
  plan: RolloutPlan,
): Promise<number> {
  const choices = [3, 1, 5, 10, 20].map((samples) => {
    const { spending, power } = plan.estimate(samples);
    return {
      samples,
      label: `${counted(samples, 'rollout')} of each`,
      description: spending,
      detail: power,
    };
  });
  const items: (vscode.QuickPickItem & { samples?: number })[] = [
    ...choices,
    { label: 'Worth knowing', kind: vscode.QuickPickItemKind.Separator },
    ...plan.notes.map((note) => ({ label: '$(info)', description: note })),
  ];
  const options = {
    title,
    placeHolder: `A rollout is one try, played by a model. Log text goes to ${destination}.`,
  };
  for (;;) {
    const { samples } = await answered(vscode.window.showQuickPick(items, options));
    if (samples !== undefined) return samples;
  }
}

async function confirmWarnings(warnings: readonly string[]): Promise<void> {
  const question =
    'Some rewritten replies could give a misleading result. Play the rollouts anyway?';
  const options = { modal: true, detail: excerpt(warnings.join(' '), 1500) };
  await answered(vscode.window.showWarningMessage(question, options, 'Play Them'));
}

/** Plays a plan under a progress notification, and shows each rollout in the view as it finishes. */
export async function playWithProgress<Result>(
  { session, destination, settings: { budget } }: RolloutCommand,
  total: number,
  play: (work: WorkOptions, listener: RolloutListener) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings();
  const errors: string[] = [];
  let done = 0;
  const showCount = (): void =>
    session.setActivity(`${done} of ${counted(total, 'rollout')}; ${budget.describe()}`);
  showCount();
  try {
    return await withProgress(`Playing rollouts at ${destination}`, total, (cancel, step) => {
      const work = { concurrency: settings.concurrency, signal: withinTimeCap(cancel, settings) };
      const onRollout = ({ stop, detail = '' }: Rollout): void => {
        if (stop === 'error') errors.push(detail);
        done++;
        step();
        showCount();
      };
      return play(work, { onRollout, confirmWarnings, onNote: warn, onFailure: warn });
    });
  } finally {
    session.setActivity(undefined);
    if (errors[0] !== undefined)
      warn(
        `${counted(errors.length, 'rollout')} ended in an error and will count as unknown. The first error: ${errors[0]}`,
      );
  }
}
