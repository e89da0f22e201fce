import { InvalidArgumentError, Option, type Command } from 'commander';
import { basename, join, resolve } from 'node:path';
import { Budget, type Prices } from '../models/budget';
import { isLoopback } from '../models/endpoint';
import { urlOfServer } from '../reroll/environments/environment';
import { DEFAULT_CAPS, type Stage } from '../reroll/roll-out';
import {
  ENVIRONMENTS,
  withEnvironment,
  type EnvironmentChoice,
} from '../study/rerolls/environments';
import { departuresFromLog } from '../study/rerolls/rerolling';
import type { Study } from '../study/study';
import type { Run } from '../transcript/run';
import { ask, confirm, modelNamed } from './models';
import { analysisCommand, wholeNumber, type AnalysisOptions } from './options';
import { note } from './output';

export interface StageOptions extends AnalysisOptions {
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

export type StageOf = (log: string, source: Run, userModel?: string) => Promise<Stage>;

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
export function stageCommand(name: string): Command {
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

/** Gives some work its environment, its models and a budget that they share. */
export async function withStage(
  study: Study,
  options: StageOptions,
  work: (stageOf: StageOf, budget: Budget) => Promise<void>,
): Promise<void> {
  const {
    env: kind,
    tools: toolsFile,
    python,
    mcpServer,
    maxSteps,
    maxTokens,
    maxSeconds,
  } = options;
  const serverUrl = kind === 'mcp' ? urlOfServer(mcpServer ?? '') : undefined;
  if (serverUrl && !options.dryRun)
    await confirm(`This sends tool calls to ${serverUrl.origin}.`, isLoopback(serverUrl), options);
  const budget = new Budget({
    tokens: options.maxTotalTokens,
    cost: options.maxCost,
    prices: options.prices,
  });
  const approve = options.askToApprove ? approveAtTerminal : undefined;
  const noted = new Set<string>();

  await withEnvironment(
    study,
    { kind, toolsFile, python, bridgeScript: BRIDGE_SCRIPT, mcpServer, approve },
    (environmentOf) =>
      work(async (log, source, userModel) => {
        const agent = options.agentModel ?? source.agent.model;
        if (agent === undefined)
          throw new Error('The log does not name its agent. Give --agent-model.');
        const user = userModel ?? options.userModel ?? source.user.model ?? agent;
        for (const departure of departuresFromLog(source, agent, user)) {
          if (!noted.has(departure)) note(departure);
          noted.add(departure);
        }
        return {
          models: {
            assistant: budget.metered(await modelNamed(agent)),
            user: budget.metered(await modelNamed(user)),
          },
          environment: await environmentOf(log, source),
          budget,
          caps: { steps: maxSteps, tokens: maxTokens, seconds: maxSeconds },
        };
      }, budget),
  );
}
