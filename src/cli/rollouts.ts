import { InvalidArgumentError, Option, type Command } from 'commander';
import { basename, join, resolve } from 'node:path';
import { Budget, DEFAULT_CAPS, ENVIRONMENTS, isLoopback, urlOfServer } from '../api';
import type { RolloutListener, RolloutPlan, RolloutSettings } from '../api/rollout-plan';
import type { Prices } from '../models/budget';
import type { EnvironmentChoice } from '../reroll/environments/registry';
import { ask, confirm, confirmRequests, modelNamed } from './models';
import { analysisCommand, wholeNumber, type JudgeOptions } from './options';
import { fail, note } from './output';

export interface RolloutOptions extends JudgeOptions {
  agentModel?: string;
  userModel?: string;
  env: EnvironmentChoice['kind'];
  tools?: string;
  python?: string;
  mcpServer?: string;
  askToApprove?: boolean;
  maxSteps: number;
  maxTokens: number;
  maxSeconds: number;
  maxTotalTokens?: number;
  maxCost?: number;
  prices?: Prices;
}

export const BRIDGE_SCRIPT = join(__dirname, '..', 'bridge', 'main.py');

export const pythonOption = new Option(
  '--python <path>',
  'the interpreter that has the benchmark installed',
)
  .env('UNTOLD_PYTHON')
  // The bridge starts in another folder. A bare name is left to the PATH.
  .argParser((path) => (basename(path) === path ? path : resolve(path)));

function amount(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('Give a number.');
}

function parsePrices(text: string): Prices {
  const [input = '', output = ''] = text.split(',');
  return { input: amount(input), output: amount(output) };
}

/** A command that has models play conversations out. */
export function rolloutCommand(name: string): Command {
  return analysisCommand(name)
    .option('--agent-model <model>', "default: the log's")
    .option('--user-model <model>', "default: the log's, else the agent's")
    .addOption(
      new Option('--env <name>', 'what answers tool calls')
        .choices(ENVIRONMENTS)
        .default('recorded'),
    )
    .option('--tools <file>', "recorded: a JSON list of the agent's tool schemas")
    .addOption(pythonOption)
    .option('--mcp-server <server>', 'mcp: a command line, or an http address')
    .option(
      '--ask-to-approve',
      'mcp: ask before a call that may change something, in place of stopping',
    )
    .option('--max-steps <n>', 'model requests in a rollout', wholeNumber(1), DEFAULT_CAPS.steps)
    .option('--max-tokens <n>', 'tokens in a rollout', wholeNumber(1), DEFAULT_CAPS.tokens)
    .option('--max-seconds <n>', 'seconds for a rollout', wholeNumber(1), DEFAULT_CAPS.seconds)
    .option('--max-total-tokens <n>', 'tokens in all', wholeNumber(1))
    .option('--prices <in,out>', 'the price of a million tokens sent, and received', parsePrices)
    .option('--max-cost <amount>', 'cost in all, at those prices', amount)
    .option('--max-minutes <n>', 'minutes in all', wholeNumber(1))
    .option('--dry-run', 'give the estimate, and send nothing');
}

async function approveAtTerminal(call: string, grounds: string): Promise<boolean> {
  note(`\nThe agent wants to call: ${call}\n${grounds}`);
  return ask('Make this call?');
}

export async function rolloutSettingsOf(options: RolloutOptions): Promise<RolloutSettings> {
  const { env: kind, tools: toolsFile, python, mcpServer, judgeModel } = options;
  const approve = options.askToApprove ? approveAtTerminal : undefined;
  return {
    async modelsFor(source, userModel) {
      const agent = options.agentModel ?? source.agent.model;
      if (agent === undefined)
        throw new Error('The log does not name its agent. Give --agent-model.');
      const user = userModel ?? options.userModel ?? source.user.model ?? agent;
      return { assistant: await modelNamed(agent), user: await modelNamed(user) };
    },
    judge: judgeModel === undefined ? undefined : await modelNamed(judgeModel),
    environment: { kind, toolsFile, python, bridgeScript: BRIDGE_SCRIPT, mcpServer, approve },
    caps: { steps: options.maxSteps, tokens: options.maxTokens, seconds: options.maxSeconds },
    budget: new Budget({
      tokens: options.maxTotalTokens,
      cost: options.maxCost,
      prices: options.prices,
    }),
  };
}

/** Shows a plan and has it confirmed. Returns false on a dry run. */
export async function confirmPlan(
  plan: RolloutPlan,
  samples: number,
  options: RolloutOptions,
): Promise<boolean> {
  const { spending, power } = plan.estimate(samples);
  for (const line of [...plan.notes, power]) note(line);
  const serverUrl = options.env === 'mcp' ? urlOfServer(options.mcpServer ?? '') : undefined;
  if (serverUrl && !options.dryRun)
    await confirm(`This sends tool calls to ${serverUrl.origin}.`, isLoopback(serverUrl), options);
  return confirmRequests(spending, options);
}

export function terminalListener(onRollout: RolloutListener['onRollout']): RolloutListener {
  return {
    onRollout,
    confirmWarnings: (warnings) => warnings.forEach(note),
    onNote: note,
    onFailure: fail,
  };
}
