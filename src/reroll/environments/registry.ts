import type { Run } from '../../transcript/run';
import type { Environment, ToolResult, ToolsByParty } from './environment';
import { LiveEnvironment } from './live';
import type { Approver } from './mcp';
import { RecordedEnvironment } from './recorded';
import { readToolsFile } from './tools-file';

export const ENVIRONMENTS = ['recorded', 'live', 'mcp'] as const;

export interface EnvironmentChoice {
  kind: (typeof ENVIRONMENTS)[number];
  /** For `recorded`: schemas in place of the log's, or of those inferred from its calls. */
  toolsFile?: string | undefined;
  python?: string | undefined;
  bridgeScript: string;
  mcpServer?: string | undefined;
  approve?: Approver | undefined;
}

const DEFAULT_PYTHON = process.platform === 'win32' ? 'python' : 'python3';

async function sharedEnvironment({
  kind,
  python,
  bridgeScript,
  mcpServer,
  approve,
}: EnvironmentChoice): Promise<Environment | undefined> {
  if (kind === 'live') return new LiveEnvironment(python ?? DEFAULT_PYTHON, bridgeScript);
  if (kind === 'recorded') return undefined;
  if (mcpServer === undefined)
    throw new Error('The mcp environment needs a server: a command line, or an address.');
  // The SDK takes a while to load, and few commands need it.
  const { McpEnvironment } = await import('./mcp');
  return new McpEnvironment(mcpServer, approve);
}

/** What the recorded environment needs of the open logs. */
export interface RecordedLogs {
  inferredTools(log: string): Promise<ToolsByParty>;
  recordedResult(log: string, keys: string[]): Promise<ToolResult | undefined>;
}

export interface Environments {
  forRun(log: string, source: Run): Promise<Environment>;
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
  return {
    async forRun(log, source) {
      if (shared) return shared;
      const inferred = await logs.inferredTools(log);
      const assistant = fromFile ?? (source.tools.length > 0 ? source.tools : inferred.assistant);
      return new RecordedEnvironment(
        { ...inferred, assistant },
        (keys) => logs.recordedResult(log, keys),
        fromFile,
      );
    },
    close: async () => shared?.close?.(),
  };
}
