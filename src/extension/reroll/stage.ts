import * as vscode from 'vscode';
import type { Budget, Prices } from '../../models/budget';
import type { Pace } from '../../models/concurrently';
import type { Stage } from '../../reroll/roll-out';
import type { Rollout } from '../../reroll/rollout';
import { withEnvironment } from '../../study/rerolls/environments';
import type { Branch } from '../../study/rerolls/rerolling';
import type { Run } from '../../transcript/run';
import { counted, printable } from '../../transcript/text';
import type { LogSession } from '../log-session';
import type { Models } from '../models/models';
import { answered, warn, withProgress } from '../notify';
import { budgetOf, pricesOf, readSettings, withinTimeCap } from '../settings';

/** What a command needs in order to have conversations played out. */
export interface Theatre {
  session: LogSession;
  models: Models;
  budget: Budget;
  prices: Prices | undefined;
  stageOf(log: string, source: Run, userModel?: string): Promise<Stage>;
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

export async function withTheatre(
  session: LogSession,
  models: Models,
  bridgeScript: string,
  work: (theatre: Theatre) => Promise<void>,
): Promise<void> {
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
  const [prices, budget] = [pricesOf(settings), budgetOf(settings)];
  const choice = {
    kind,
    bridgeScript,
    toolsFile: settings.toolsFile || undefined,
    python: settings.python || undefined,
    mcpServer: settings.mcpServer || undefined,
    approve: settings.askToApprove ? approveInDialog : undefined,
  };
  await withEnvironment(await session.study(), choice, (environmentOf) => {
    const stageOf: Theatre['stageOf'] = async (log, source, userModel) => {
      const { assistant, user } = await models.players(source, userModel);
      return {
        models: { assistant: budget.metered(assistant), user: budget.metered(user) },
        environment: await environmentOf(log, source),
        budget,
        caps: { steps: maxSteps, tokens: maxTokens, seconds: maxSeconds },
      };
    };
    return work({ session, models, budget, prices, stageOf });
  });
}

/** Asks how many samples to take. Choosing a row is the user's agreement to the spending that it states. */
export async function askForSamples(
  { models }: Theatre,
  title: string,
  describe: (samples: number) => { spending: string; detail?: string },
  caveats: readonly string[] = [],
): Promise<number> {
  const choices = [3, 1, 5, 10, 20].map((samples) => {
    const { spending, detail } = describe(samples);
    return {
      samples,
      label: `${counted(samples, 'rollout')} of each`,
      description: spending,
      detail,
    };
  });
  const items: (vscode.QuickPickItem & { samples?: number })[] = [
    ...choices,
    { label: 'Worth knowing', kind: vscode.QuickPickItemKind.Separator },
    ...caveats.map((caveat) => ({ label: '$(info)', description: caveat })),
  ];
  const options = {
    title,
    placeHolder: `A rollout is one try, played by a model. Log text goes to ${models.destination}.`,
  };
  for (;;) {
    const { samples } = await answered(vscode.window.showQuickPick(items, options));
    if (samples !== undefined) return samples;
  }
}

/** Plays rollouts under a progress notification, and shows each in the view as it finishes. */
export async function perform(
  { session, models, budget }: Theatre,
  total: number,
  play: (pace: Pace, onRollout: (rollout: Rollout, branch: Branch) => void) => Promise<void>,
): Promise<Rollout[]> {
  const settings = readSettings();
  const finished: Rollout[] = [];
  const show = (): void =>
    session.setActivity(`${finished.length} of ${counted(total, 'rollout')}; ${budget.describe()}`);
  show();
  try {
    await withProgress(`Playing rollouts at ${models.destination}`, total, (cancel, step) => {
      const signal = withinTimeCap(cancel, settings);
      return play({ concurrency: settings.concurrency, signal }, (rollout) => {
        finished.push(rollout);
        step();
        show();
      });
    });
  } finally {
    session.setActivity(undefined);
  }
  const failed = finished.filter(({ stop }) => stop === 'error');
  if (failed[0])
    warn(
      `${counted(failed.length, 'rollout')} ended in an error and will count as unknown. The first error: ${failed[0].detail ?? ''}`,
    );
  return finished;
}
