import { InvalidArgumentError, Option, type Command } from 'commander';
import { basename, join, resolve } from 'node:path';
import {
  DEFAULT_AGENT_TIMEOUT,
  DEFAULT_CAPS,
  describeAgentRisk,
  ENVIRONMENTS,
  OwnAgent,
  urlOfServer,
} from '../api';
import type { Proposal } from '../api/proposal';
import type { RolloutListener, RolloutPlan, RolloutSettings } from '../api/rollout-plan';
import type { EnvironmentChoice } from '../reroll/environments/registry';
import type { Party, Run } from '../transcript/run';
import { ask, budgetOf, confirmProposal, confirmSending, providerOf } from './models';
import { analysisCommand, commaList, wholeNumber, type JudgeOptions } from './options';
import { fail, note } from './output';

export interface RolloutOptions extends JudgeOptions {
  agent?: string;
  agentVersion?: string;
  agentTimeout: number;
  agentModel?: string;
  userModel?: string;
  env: EnvironmentChoice['kind'];
  tools?: string;
  python?: string;
  mcpServer?: string;
  askToApprove?: boolean;
  allowTools?: string[];
  passEnv?: string[];
  maxSteps: number;
  maxTokens: number;
  maxSeconds: number;
}

export const BRIDGE_SCRIPT = join(__dirname, '..', 'bridge', 'main.py');

export const pythonOption = new Option(
  '--python <path>',
  'the interpreter that has the benchmark installed',
)
  .env('UNTOLD_PYTHON')
  // A path is made absolute, because the bridge starts in another folder. A bare name is looked up
  // on the PATH.
  .argParser((path) => (basename(path) === path ? path : resolve(path)));

export const passEnvOption = new Option(
  '--pass-env <names>',
  'environment variables to pass to the benchmark or the MCP server, such as DB_URL,API_TOKEN',
).argParser(commaList);

function parseMistake(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Say what the agent did wrong.');
  return text.trim();
}

export const mistakeOption = new Option(
  '--mistake <text>',
  'what the agent did wrong, for the judge to look for (default: the wrong edit, or the finding)',
).argParser(parseMistake);

/** The options for the user's own agent, for what answers its calls, and for a rollout's caps. */
export function withPlayOptions(command: Command): Command {
  return command
    .addOption(
      new Option(
        '--agent <command-or-url>',
        'your own agent, in place of a model that plays it',
      ).conflicts('agentModel'),
    )
    .option(
      '--agent-timeout <seconds>',
      'how long your agent may take over one answer',
      wholeNumber(1),
      DEFAULT_AGENT_TIMEOUT,
    )
    .addOption(
      new Option('--env <name>', 'what answers tool calls')
        .choices(ENVIRONMENTS)
        .default('recorded'),
    )
    .option('--tools <file>', "recorded, simulated: a JSON list of the agent's tool schemas")
    .option('--mcp-server <server>', 'mcp: a command line, or an http address')
    .option(
      '--ask-to-approve',
      'mcp: ask before a call that may change something, in place of stopping',
    )
    .option(
      '--allow-tools <names>',
      'mcp: tools that may run unasked, whatever they change',
      commaList,
    )
    .addOption(passEnvOption)
    .option('--max-steps <n>', 'model requests in a rollout', wholeNumber(1), DEFAULT_CAPS.steps)
    .option('--max-tokens <n>', 'tokens in a rollout', wholeNumber(1), DEFAULT_CAPS.tokens)
    .option('--max-seconds <n>', 'seconds for a rollout', wholeNumber(1), DEFAULT_CAPS.seconds);
}

/** A command that plays rollouts of a log's runs. */
export function rolloutCommand(name: string): Command {
  const command = analysisCommand(name)
    .option('--agent-model <model>', "the model that plays the agent (default: the log's)")
    .option(
      '--user-model <model>',
      "the model that plays the user (default: --agent-model, else the log's, else --judge-model)",
    )
    .option(
      '--agent-version <name>',
      "your agent's version; stored rollouts are reused only if it is the same",
    )
    .addOption(pythonOption);
  return withPlayOptions(command);
}

async function approveAtTerminal(call: string, grounds: string): Promise<boolean> {
  note(`\nThe agent wants to call: ${call}\n${grounds}`);
  return ask('Make this call?');
}

function ownAgentOf({ agent, agentVersion, agentTimeout }: RolloutOptions): OwnAgent | undefined {
  if (agent === undefined) {
    if (agentVersion !== undefined) throw new Error('--agent-version needs --agent.');
    return undefined;
  }
  return new OwnAgent({
    address: agent,
    folder: process.cwd(),
    version: agentVersion,
    timeoutSeconds: agentTimeout,
    onNotice: note,
  });
}

function modelNameOf(party: Party, source: Run, options: RolloutOptions): string {
  const { agentModel, userModel, judgeModel } = options;
  const name =
    party === 'user'
      ? (userModel ?? agentModel ?? source.user.model ?? source.agent.model ?? judgeModel)
      : (agentModel ?? source.agent.model);
  if (name !== undefined) return name;
  throw new Error(
    party === 'user'
      ? 'The log names no model to play the user. Give --user-model.'
      : 'The log does not name its agent. Give --agent-model, or --agent for your own.',
  );
}

export async function rolloutSettingsOf(options: RolloutOptions): Promise<RolloutSettings> {
  const { judgeModel } = options;
  const provider = await providerOf(options);
  return {
    ownAgent: ownAgentOf(options),
    modelFor: (party, source, userModel) =>
      provider.model(userModel ?? modelNameOf(party, source, options)),
    judge: judgeModel === undefined ? undefined : provider.model(judgeModel),
    environment: {
      kind: options.env,
      toolsFile: options.tools,
      python: options.python,
      bridgeScript: BRIDGE_SCRIPT,
      mcpServer: options.mcpServer,
      approve: options.askToApprove ? approveAtTerminal : undefined,
      allowedTools: options.allowTools,
      variables: options.passEnv,
    },
    caps: { steps: options.maxSteps, tokens: options.maxTokens, seconds: options.maxSeconds },
    budget: budgetOf(options),
  };
}

const HOW_TO_SCORE = {
  judge: 'Add --judge-model MODEL.',
  mistake:
    'Run `untold review` to find one, choose an earlier message with --at, or describe one with --mistake "TEXT" and add --judge-model MODEL.',
};

function refuseUnscorable({ unscorable }: RolloutPlan, { dryRun }: RolloutOptions): void {
  if (!unscorable) return;
  const message = `${unscorable.reason} ${HOW_TO_SCORE[unscorable.lack]}`;
  if (!dryRun) throw new Error(`No rollout was played. ${message}`);
  note(`These rollouts would not be played. ${message}`);
}

/** Shows a plan and has it confirmed. Returns false on a dry run. */
export async function confirmPlan(
  plan: RolloutPlan,
  samples: number,
  options: RolloutOptions,
): Promise<boolean> {
  const proposal = plan.propose(samples);
  if (proposal.estimate.requests > 0) refuseUnscorable(plan, options);
  for (const line of [...plan.notes, proposal.power]) note(line);
  return confirmRollouts(proposal, plan.settings.ownAgent, options);
}

/**
 * Has the user agree to all that rollouts send and start. Returns false on a dry run.
 * @param proposal Undefined if no model takes part.
 */
export async function confirmRollouts(
  proposal: Proposal | undefined,
  ownAgent: OwnAgent | undefined,
  options: RolloutOptions,
): Promise<boolean> {
  const serverUrl = options.env === 'mcp' ? urlOfServer(options.mcpServer ?? '') : undefined;
  if (serverUrl && !options.dryRun) {
    note(`This sends tool calls to ${serverUrl.origin}.`);
    await confirmSending(serverUrl, options);
  }
  if (ownAgent) note(describeAgentRisk(ownAgent));
  if (proposal && !(await confirmProposal(proposal, options))) return false;
  // An agent on this machine needs consent too.
  if (ownAgent && !options.yes && !(await ask('Run your agent? Its tools may be real.')))
    throw new Error('Your agent was not run. Add --yes to agree.');
  return true;
}

export function terminalListener(
  onRollout: RolloutListener['onRollout'],
  { yes }: Pick<RolloutOptions, 'yes'> = {},
): RolloutListener {
  return {
    onRollout,
    confirmWarnings: (warnings) => warnings.forEach(note),
    async confirmUnreproduced(situation) {
      if (!yes && process.stdin.isTTY) return ask(`${situation} Play them anyway?`);
      note(situation);
      return true;
    },
    onNote: note,
    onFailure: fail,
  };
}
