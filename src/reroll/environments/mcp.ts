import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolResultSchema,
  ErrorCode,
  McpError,
  type ContentBlock,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import PQueue from 'p-queue';
import { parseArgsStringToArgv } from 'string-argv';
import { version } from '../../../package.json';
import { tookEffect } from '../../transcript/edits';
import type { JsonObject } from '../../transcript/json';
import {
  bodyOf,
  isReply,
  isUserTurn,
  type Message,
  type Run,
  type ToolCall,
} from '../../transcript/run';
import { counted, excerpt, messageOf } from '../../transcript/text';
import type { Stop } from '../rollout';
import {
  environmentWith,
  EpisodeError,
  urlOfServer,
  type Environment,
  type Episode,
  type ProcessOptions,
  type ToolResult,
} from './environment';

/**
 * Asks the user whether a call may be made. `grounds` is the context that they need in order to
 * decide.
 */
export type Approver = (call: string, grounds: string) => Promise<boolean>;

export interface McpOptions extends ProcessOptions {
  /** The tools that the user lets run without approval, whatever the server says about them. */
  allowedTools?: readonly string[] | undefined;
}

const KEPT_OUTPUT = 600;
const INVALID_ARGUMENTS: number = ErrorCode.InvalidParams;

/**
 * Only the server's hint can make a tool read-only. A name proves nothing, and a config may have
 * come with the log, so it can cancel the hint but never replace it.
 */
function isReadOnly(tool: Tool, source: Run): boolean {
  const configured = Object.hasOwn(source.domain, tool.name)
    ? source.domain[tool.name]?.kind
    : 'read';
  return (
    tool.annotations?.readOnlyHint === true && (configured === 'read' || configured === 'think')
  );
}

function textOf(part: ContentBlock): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `[${part.name}: ${part.uri}]`;
  if (part.type !== 'resource') return `[${part.type}]`;
  return 'text' in part.resource ? part.resource.text : `[binary resource: ${part.resource.uri}]`;
}

function groundsOf(messages: readonly Message[], skippedEdits: number): string {
  const quote = (message: Message | undefined): string =>
    message ? `“${excerpt(bodyOf(message), 400)}”` : 'nothing';
  const lines = [
    'The tool is not known to be read-only, so this may change a real system.',
    `The agent last said ${quote(messages.findLast(isReply))}`,
    `The user, who is simulated, last said ${quote(messages.findLast(isUserTurn))}`,
    'Earlier tool results come from the log, and may be out of date.',
  ];
  if (skippedEdits > 0)
    lines.push(`${counted(skippedEdits, 'earlier edit')} in the log will not have been made.`);
  return lines.join('\n');
}

/**
 * Runs calls on the user's MCP server. Its tools may be real, so logged calls are not replayed, and
 * only read-only or allowed tools run without approval.
 */
export class McpEnvironment implements Environment {
  readonly name = 'mcp';
  readonly basis = 'attempt';
  private readonly client = new Client({ name: 'untold', version });
  private readonly approvals = new PQueue({ concurrency: 1 });
  private connected: Promise<Tool[]> | undefined;
  private errorOutput = '';

  constructor(
    private readonly server: string,
    private readonly approve: Approver | undefined,
    private readonly options: McpOptions = {},
  ) {}

  get toolsNamed(): unknown {
    // The allowed tools are included, so that a rollout which stopped at a newly allowed tool is
    // played again.
    const { allowedTools = [] } = this.options;
    return allowedTools.length > 0 ? [this.server, allowedTools.toSorted()] : this.server;
  }

  get canAsk(): boolean {
    return this.approve !== undefined;
  }

  async start(source: Run, prefix: readonly Message[]): Promise<Episode> {
    const tools = await (this.connected ??= this.connect());
    const skippedEdits = prefix.flatMap(({ calls }) => calls.filter(tookEffect)).length;
    const call = async (
      made: ToolCall,
      messages: readonly Message[],
    ): Promise<ToolResult | Stop> => {
      const tool = tools.find(({ name }) => name === made.name);
      const isAllowed = this.options.allowedTools?.includes(made.name) ?? false;
      if (tool && (isAllowed || isReadOnly(tool, source))) return this.call(made);
      if (made.kind === 'handoff') return 'handoff';
      if (!tool) return { text: `Error: there is no tool ${made.name}`, isError: true };
      const shown = `${made.name} ${JSON.stringify(made.arguments)}`;
      const isApproved = await this.approvals.add(async () =>
        this.approve?.(shown, groundsOf(messages, skippedEdits)),
      );
      return isApproved ? this.call(made) : 'unapproved';
    };
    const assistant = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parameters: inputSchema as JsonObject,
    }));
    return { tools: { assistant, user: [] }, call };
  }

  async close(): Promise<void> {
    this.approvals.clear();
    await this.client.close();
  }

  private async connect(): Promise<Tool[]> {
    try {
      await this.client.connect(this.transport());
      const tools: Tool[] = [];
      let cursor: string | undefined;
      do {
        const page = await this.client.listTools({ cursor });
        tools.push(...page.tools);
        cursor = page.nextCursor;
      } while (cursor !== undefined);
      return tools;
    } catch (cause) {
      throw new Error(
        `The MCP server cannot be reached (${this.describe(cause)}). Check its command or address.`,
        { cause },
      );
    }
  }

  private transport(): Transport {
    const url = urlOfServer(this.server);
    if (url) return new StreamableHTTPClientTransport(url, { requestInit: { redirect: 'error' } });
    const [command = '', ...args] = parseArgsStringToArgv(this.server);
    const env = environmentWith(this.options.variables ?? []);
    const transport = new StdioClientTransport({ command, args, env, stderr: 'pipe' });
    transport.stderr?.on('data', (chunk) => {
      this.errorOutput = (this.errorOutput + String(chunk)).slice(-KEPT_OUTPUT);
    });
    return transport;
  }

  private describe(failure: unknown): string {
    const reason = excerpt(messageOf(failure), 200);
    const output = excerpt(this.errorOutput, KEPT_OUTPUT);
    return output === '' ? reason : `${reason}; its standard error ends: ${output}`;
  }

  private async call({ name, arguments: values }: ToolCall): Promise<ToolResult> {
    try {
      // `callTool` would report a result that breaks its schema as the agent's invalid arguments.
      const result = await this.client.request(
        { method: 'tools/call', params: { name, arguments: values } },
        CallToolResultSchema,
      );
      return {
        text:
          result.content.map(textOf).join('\n') || JSON.stringify(result.structuredContent ?? ''),
        isError: result.isError ?? false,
      };
    } catch (cause) {
      // Invalid arguments are the agent's mistake, so the error is returned as a result and the
      // agent can retry.
      if (cause instanceof McpError && cause.code === INVALID_ARGUMENTS)
        return { text: `Error: ${cause.message}`, isError: true };
      throw new EpisodeError(`The MCP server failed on ${name}: ${this.describe(cause)}`, {
        cause,
      });
    }
  }
}
