import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { LONGEST_TIMER } from '../../models/answer-watch';
import { contentKey } from '../../store/store';
import type { Run } from '../../transcript/run';
import { counted, excerpt, printable } from '../../transcript/text';
import { AgentError, type Agent, type AgentThread, type Turn, type TurnRequest } from './agent';
import { CommandConnection } from './command-connection';
import { decodeAnswer, encodeRequest, type Connection } from './exchange';
import { withoutSecrets } from './secrets';

export const DEFAULT_AGENT_TIMEOUT = 120;

const LONGEST_REASON = 600;
const SHOWN_ERROR_OUTPUT = 2000;

export interface OwnAgentChoice {
  /** A command line, or an http address. */
  address: string;
  /** Where a command runs. */
  folder: string;
  /** The user's name for the agent's code as it is now. Rollouts of the same version are reused. */
  version?: string | undefined;
  /** How long one answer may take. */
  timeoutSeconds: number;
  onNotice(notice: string): void;
}

function urlOf(address: string): URL | undefined {
  if (!/^https?:\/\//i.test(address)) return undefined;
  if (!URL.canParse(address))
    throw new Error("Your agent's address is not valid. It should be like http://localhost:8000.");
  const url = new URL(address);
  if (url.username || url.password)
    throw new Error("Your agent's address must not hold a user name or a password.");
  return url;
}

/**
 * A name for a command: the program, and those arguments that are files. Others are left out, since
 * one may be a key.
 */
function nameOfCommand([program = '', ...args]: readonly string[], folder: string): string {
  const files = args.filter((each) => each !== '' && existsSync(resolve(folder, each)));
  return [basename(program), ...files].join(' ');
}

/**
 * The user's own program. Each rollout gets its own thread id and, if the agent is a command, its
 * own process.
 */
export class OwnAgent implements Agent {
  readonly identity: Agent['identity'];
  readonly url: URL | undefined;
  private readonly command: string[];
  private http: Connection | undefined;
  private hasNoticedStrayLine = false;

  /** The constructor only checks the choice. No process or connection is started until `start`. */
  constructor(readonly choice: OwnAgentChoice) {
    const { folder } = choice;
    const address = choice.address.trim();
    this.url = urlOf(address);
    this.command = this.url ? [] : parseArgsStringToArgv(address);
    if (!this.url && (!this.command[0] || /^\w+=/.test(address)))
      throw new Error(
        'Your agent must be an http address, or a command that begins with a program, such as "python agent.py".',
      );
    if (choice.version?.trim() === '')
      throw new Error("Your agent's version is empty. Give a name, or leave it out.");
    this.identity = {
      model: this.url?.origin ?? nameOfCommand(this.command, folder),
      address: contentKey(this.url?.href ?? [folder, this.command]),
      // Untold cannot tell whether the agent's code has changed, so without a named version each
      // use counts as a new one.
      version: choice.version ?? new Date().toISOString(),
    };
  }

  async start(source: Run): Promise<AgentThread> {
    const connection = await this.connect();
    const threadId = randomUUID();
    return {
      takeTurn: (request, signal) => this.takeTurn(connection, threadId, source, request, signal),
      end: () => connection.close(),
    };
  }

  private async connect(): Promise<Connection> {
    if (!this.url)
      return CommandConnection.open(this.command, this.choice.folder, (line) => this.notice(line));
    // The HTTP client takes a while to load, and few commands need it.
    const { HttpConnection } = await import('./http-connection');
    return (this.http ??= new HttpConnection(this.url));
  }

  private async takeTurn(
    connection: Connection,
    threadId: string,
    source: Run,
    request: TurnRequest,
    signal: AbortSignal,
  ): Promise<Turn> {
    const timeout = AbortSignal.timeout(Math.min(this.choice.timeoutSeconds * 1000, LONGEST_TIMER));
    const either = AbortSignal.any([signal, timeout]);
    signal.throwIfAborted();
    try {
      const answer = await connection.ask(encodeRequest(threadId, request), either);
      return decodeAnswer(answer, source, request);
    } catch (error) {
      const failure = either.aborted
        ? connection.explainSilence(this.describeWait(timeout.aborted))
        : error;
      if (!(failure instanceof AgentError)) throw failure;
      // The connection is closed first, so that all of the agent's error output has been read.
      await connection.close();
      throw new AgentError(failure.stop, this.describe(failure, connection.errorOutput()));
    }
  }

  private describeWait(isOwnTimeout: boolean): string {
    if (!isOwnTimeout) return "It had not answered when the rollout's time was up.";
    return `It gave no answer in ${counted(this.choice.timeoutSeconds, 'second')} (--agent-timeout, or untold.agentTimeout in VS Code).`;
  }

  private describe({ message }: AgentError, errorOutput: string): string {
    const reason = excerpt(this.hideSecrets(message), LONGEST_REASON);
    const output = printable(this.hideSecrets(errorOutput)).trim().slice(-SHOWN_ERROR_OUTPUT);
    return output === '' ? reason : `${reason}\nIts standard error ends:\n${output}`;
  }

  private notice(line: string): void {
    if (this.hasNoticedStrayLine) return;
    this.hasNoticedStrayLine = true;
    this.choice.onNotice(
      `Your agent printed “${excerpt(this.hideSecrets(line))}”, which is not an answer. Untold skips such lines and keeps waiting. Print them to standard error instead.`,
    );
  }

  private hideSecrets(text: string): string {
    return withoutSecrets(text, this.command, this.url);
  }
}
