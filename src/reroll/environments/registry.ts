import type { ChatModel } from '../../models/chat-model';
import { tokensOfTools } from '../../models/token-estimate';
import type { MaskConfig } from '../../scanners/masking/config';
import type { RunRef } from '../../transcript/refs';
import type { Party, Run, ToolSchema } from '../../transcript/run';
import type { Environment, ToolResult, ToolsByParty } from './environment';
import type { AskedCall, LikeCall } from './like-calls';
import { LiveEnvironment } from './live';
import type { Approver, McpOptions } from './mcp';
import { RecordedEnvironment } from './recorded';
import { SimulatedEnvironment } from './simulated';
import { readToolsFile } from './tools-file';

export const ENVIRONMENTS = ['recorded', 'simulated', 'live', 'mcp'] as const;

/** Whether an environment starts or calls a program, as opposed to working from the log. */
export function usesProgram(kind: EnvironmentChoice['kind']): boolean {
  return kind === 'live' || kind === 'mcp';
}

export interface EnvironmentChoice extends McpOptions {
  kind: (typeof ENVIRONMENTS)[number];
  /** For `recorded` and `simulated`: schemas in place of the log's, or of those inferred from its calls. */
  toolsFile?: string | undefined;
  python?: string | undefined;
  bridgeScript: string;
  mcpServer?: string | undefined;
  approve?: Approver | undefined;
}

/** The assumed size of a tool's real schema, if the tool is known only from its calls. */
const TOKENS_OF_UNSEEN_SCHEMA = 170;

const DEFAULT_PYTHON = process.platform === 'win32' ? 'python' : 'python3';

async function sharedEnvironment({
  kind,
  python,
  bridgeScript,
  mcpServer,
  approve,
  variables,
  allowedTools,
}: EnvironmentChoice): Promise<Environment | undefined> {
  if (kind === 'live')
    return new LiveEnvironment(python ?? DEFAULT_PYTHON, bridgeScript, { variables });
  if (!usesProgram(kind)) return undefined;
  if (mcpServer === undefined)
    throw new Error('The mcp environment needs a server: a command line, or an address.');
  // The SDK takes a while to load, and few commands need it.
  const { McpEnvironment } = await import('./mcp');
  return new McpEnvironment(mcpServer, approve, { variables, allowedTools });
}

/** What the recorded and simulated environments need of the open logs. */
export interface RecordedLogs {
  inferredTools(log: string): Promise<ToolsByParty>;
  recordedResult(log: string, keys: string[]): Promise<ToolResult | undefined>;
  likeCalls(ref: RunRef, call: AskedCall): Promise<LikeCall[]>;
  masking(log: string): Promise<MaskConfig | undefined>;
  run(ref: RunRef): Promise<Run>;
}

export interface Environments {
  /** @param toolModel Writes the results, if the environment is the simulated one. */
  forRun(log: string, source: Run, toolModel?: ChatModel): Promise<Environment>;
  /** The log's own tools and results, which need no program, whichever environment was chosen. */
  recorded(log: string, source: Run): Promise<Environment>;
  /**
   * The estimated tokens that tool schemas add to a request. A program's real schemas are unknown
   * until it starts.
   */
  toolTokens(log: string, source: Run): Promise<Record<Party, number>>;
  /** Ends the processes and connections that rollouts started. */
  close(): Promise<void>;
}

/** Nothing is started or connected to until a rollout needs it. */
export async function createEnvironments(
  choice: EnvironmentChoice,
  logs: RecordedLogs,
): Promise<Environments> {
  const shared = await sharedEnvironment(choice);
  const fromFile =
    choice.toolsFile === undefined ? undefined : await readToolsFile(choice.toolsFile);

  const toolsOf = async (log: string, source: Run): Promise<ToolsByParty> => {
    const inferred = await logs.inferredTools(log);
    const assistant = fromFile ?? (source.tools.length > 0 ? source.tools : inferred.assistant);
    return { ...inferred, assistant };
  };
  const recorded = async (log: string, source: Run): Promise<RecordedEnvironment> =>
    new RecordedEnvironment(
      await toolsOf(log, source),
      (keys) => logs.recordedResult(log, keys),
      fromFile,
    );
  const simulated = async (log: string, source: Run, model: ChatModel): Promise<Environment> =>
    new SimulatedEnvironment(await recorded(log, source), {
      model,
      masking: await logs.masking(log),
      likeCalls: (call) => logs.likeCalls({ log, run: source.position }, call),
      runAt: (run) => logs.run({ log, run }),
    });
  const tokensOf = (tools: readonly ToolSchema[]): number => {
    const isUnseen = shared && tools.every(({ description }) => description === undefined);
    return isUnseen ? tools.length * TOKENS_OF_UNSEEN_SCHEMA : tokensOfTools(tools);
  };
  return {
    async forRun(log, source, toolModel) {
      if (choice.kind !== 'simulated') return shared ?? recorded(log, source);
      if (!toolModel) throw new Error('The simulated environment needs a model.');
      return simulated(log, source, toolModel);
    },
    recorded,
    async toolTokens(log, source) {
      const { assistant, user } = await toolsOf(log, source);
      // A ReAct agent's tools are in its system prompt.
      const isInPrompt = source.harness.callStyle === 'react';
      return { assistant: isInPrompt ? 0 : tokensOf(assistant), user: tokensOf(user) };
    },
    close: async () => shared?.close?.(),
  };
}
