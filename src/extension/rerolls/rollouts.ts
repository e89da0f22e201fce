import * as vscode from 'vscode';
import { describeEstimateBriefly, describeFailure, isFailure, usesProgram } from '../../api';
import type { ModelProvider } from '../../api/models';
import type { RolloutListener, RolloutPlan, RolloutSettings } from '../../api/rollout-plan';
import type { Budget } from '../../models/budget';
import type { WorkOptions } from '../../models/concurrently';
import type { Rollout } from '../../reroll/rollout';
import { counted, excerpt, printable } from '../../transcript/text';
import type { LogEditor } from '../log-editor';
import type { LogSession } from '../log-session';
import { answered, warn } from '../notify';
import { Consent, type Choice, type ChoiceOptions } from '../providers/consent';
import type { Models } from '../providers/models';
import type { Spending } from '../providers/spending';
import { readSettings } from '../settings';
import { confirmOwnAgent, ownAgentOf } from './own-agent';

/** What each command that plays rollouts works with. */
export interface RolloutCommand {
  session: LogSession;
  editor: LogEditor;
  settings: RolloutSettings;
  provider: ModelProvider;
  spending: Spending;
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

export function rolloutSettingsOf(
  models: Models,
  budget: Budget,
  bridgeScript: string,
): RolloutSettings {
  const settings = readSettings();
  const { environment: kind, maxSteps, maxTokens, maxSeconds } = settings;
  if (usesProgram(kind) && !vscode.workspace.isTrusted) {
    throw new Error(
      `The ${kind} environment runs a program, which Restricted Mode does not allow. Trust this workspace, or set untold.environment to "recorded" or "simulated".`,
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
    allowedTools: settings.allowTools,
    variables: settings.passEnv,
  };
  return {
    ownAgent: ownAgentOf(settings),
    modelFor: (party, _source, userModel) => models.forRollouts(party, userModel),
    judge: models.judge(),
    environment,
    caps: { steps: maxSteps, tokens: maxTokens, seconds: maxSeconds },
    budget,
  };
}

/** Asks how many rollouts to play, and has the user agree to what that takes. */
export async function chooseAmount(
  { provider, settings: { budget, ownAgent } }: RolloutCommand,
  choices: readonly Choice<number>[],
  { title, notes = [] }: ChoiceOptions,
): Promise<number> {
  const amount = await new Consent(provider, budget).choose(choices, {
    title,
    notes: ['A rollout is one try. It sends real values, with nothing masked.', ...notes],
  });
  await confirmOwnAgent(ownAgent);
  return amount;
}

/** Asks how many rollouts each arm should have. */
export function askForSamples(
  command: RolloutCommand,
  title: string,
  plan: RolloutPlan,
  suggested = 3,
): Promise<number> {
  const { budget } = command.settings;
  const choices = [...new Set([suggested, 1, 3, 5, 10, 20])].map((samples) => {
    const proposal = plan.propose(samples);
    return {
      value: samples,
      proposal,
      label: `${counted(samples, 'rollout')} of each`,
      detail: proposal.power,
      description: `${describeEstimateBriefly(proposal.estimate, budget.limits.prices)}, for ${proposal.work}`,
    };
  });
  return chooseAmount(command, choices, { title, notes: plan.notes });
}

async function confirmWarnings(warnings: readonly string[]): Promise<void> {
  const question =
    'Some rewritten replies could give a misleading result. Play the rollouts anyway?';
  const options = { modal: true, detail: excerpt(warnings.join(' '), 1500) };
  await answered(vscode.window.showWarningMessage(question, options, 'Play Them'));
}

async function confirmUnreproduced(situation: string): Promise<boolean> {
  const question = 'Play the other versions of the reply anyway?';
  const options = { modal: true, detail: situation };
  return (await vscode.window.showWarningMessage(question, options, 'Play Them')) !== undefined;
}

/** Plays a plan under a progress notification, and shows each rollout in the view as it finishes. */
export async function playWithProgress<Result>(
  { provider, spending }: RolloutCommand,
  total: number,
  play: (work: WorkOptions, listener: RolloutListener) => Promise<Result>,
): Promise<Result> {
  const errors: string[] = [];
  const task = {
    title: `Playing rollouts at ${provider.destination}`,
    steps: total,
    describeProgress: (done: number) => `${done} of ${counted(total, 'rollout')}`,
  };
  try {
    return await spending.run(task, (work, step) => {
      const onRollout = (rollout: Rollout): void => {
        if (isFailure(rollout.stop)) errors.push(describeFailure(rollout));
        step();
      };
      return play(work, {
        onRollout,
        confirmWarnings,
        confirmUnreproduced,
        onNote: warn,
        onFailure: warn,
      });
    });
  } finally {
    if (errors[0] !== undefined)
      warn(
        `${counted(errors.length, 'rollout')} ended in an error and will count as unknown. The first error: ${errors[0]}`,
      );
  }
}
