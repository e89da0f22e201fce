import type { Environment } from '../../reroll/environments/environment';
import { LiveEnvironment } from '../../reroll/environments/live';
import type { Approver } from '../../reroll/environments/mcp';
import { RecordedEnvironment } from '../../reroll/environments/recorded';
import type { Run } from '../../transcript/run';
import type { Study } from '../study';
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
  const { McpEnvironment } = await import('../../reroll/environments/mcp');
  return new McpEnvironment(mcpServer, approve);
}

export type EnvironmentOf = (log: string, source: Run) => Promise<Environment>;

/** Does some work in the chosen environment, and leaves none of its processes behind. */
export async function withEnvironment<Result>(
  study: Study,
  choice: EnvironmentChoice,
  work: (environmentOf: EnvironmentOf) => Promise<Result>,
): Promise<Result> {
  const shared = await sharedEnvironment(choice);
  const fromFile =
    choice.toolsFile === undefined ? undefined : await readToolsFile(choice.toolsFile);
  try {
    return await work(async (log, source) => {
      if (shared) return shared;
      const inferred = await study.inferredTools(log);
      const assistant = fromFile ?? (source.tools.length > 0 ? source.tools : inferred.assistant);
      return new RecordedEnvironment(
        { ...inferred, assistant },
        (keys) => study.recordedResult(log, keys),
        fromFile,
      );
    });
  } finally {
    await shared?.close?.();
  }
}
