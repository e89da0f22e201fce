import type { Usage } from '../../models/chat-model';
import type { Message, Party, Run, ToolCall, ToolSchema } from '../../transcript/run';
import type { RolloutSetup, Stop } from '../rollout';

export type ToolsByParty = Record<Party, ToolSchema[]>;

export interface ToolResult {
  text: string;
  isError: boolean;
  /** Set where a model wrote the result. */
  isSimulated?: boolean;
  /** The tokens that the model used to write a simulated result. */
  usage?: Usage;
}

export interface Grade {
  passed: boolean | null;
  /** Why the grade is unknown, if it is. */
  note?: string | undefined;
}

/**
 * The environment's state during one rollout. `messages` is always the whole conversation so far.
 */
export interface Episode {
  tools: ToolsByParty;
  /** The indexes of the prefix's results that came out differently when it was replayed. */
  drift?: number[];
  /** The call's result, or the reason why it cannot be known. */
  call(
    call: ToolCall,
    messages: readonly Message[],
    signal: AbortSignal,
  ): Promise<ToolResult | Stop>;
  /** Whether the benchmark would end the run here, as a failure. */
  isAtLimit?(messages: readonly Message[]): boolean;
  /** Absent where the environment cannot grade. */
  grade?(messages: readonly Message[]): Promise<Grade>;
  end?(): void;
}

export interface Environment {
  readonly name: string;
  readonly basis: RolloutSetup['basis'];
  /** The tools that the user chose. Rollouts with different tools are not pooled. */
  readonly toolsNamed?: unknown;
  /** The model that writes results, if one does. */
  readonly toolModel?: string;
  /** Whether the user can be asked to approve a call. */
  readonly canAsk?: boolean;
  /** Starts an episode in the state that the messages in `prefix` left. */
  start(source: Run, prefix: readonly Message[]): Promise<Episode>;
  /**
   * The tokens that the environment's own model would use in a rollout like these logged messages.
   */
  expectedUsage?(source: Run, ahead: readonly Message[]): Usage;
  /** Ends whatever processes and connections it started. */
  close?(): Promise<void>;
}

/** An error in one episode, after which the other episodes can continue. */
export class EpisodeError extends Error {}

export interface ProcessOptions {
  /** The names of further environment variables that the user lets the process have. */
  variables?: readonly string[] | undefined;
}

/** What any program needs in order to start, find its files and read text. */
const SYSTEM_VARIABLES = [
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'TMPDIR', 'TZ', 'LANG', 'LC_ALL', 'LC_CTYPE'],
  ...['SYSTEMROOT', 'SYSTEMDRIVE', 'WINDIR', 'COMSPEC', 'PATHEXT', 'TEMP', 'TMP'],
  ...['USERNAME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'PROCESSOR_ARCHITECTURE'],
];

/** The environment of a child process: the system's variables, and these. */
export function environmentWith(names: readonly string[]): Record<string, string> {
  const entries = [...SYSTEM_VARIABLES, ...names].map((name) => [name, process.env[name]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Record<
    string,
    string
  >;
}

/** The URL of an MCP server, or undefined if the server is given as a command line. */
export function urlOfServer(server: string): URL | undefined {
  return /^https?:\/\//i.test(server) ? new URL(server) : undefined;
}
