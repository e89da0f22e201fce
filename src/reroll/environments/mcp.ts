import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { CallToolResultSchema, type Tool } from '@modelcontextprotocol/sdk/types.js';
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
  environmentWithout,
  EpisodeError,
  urlOfServer,
  type Environment,
  type Episode,
  type ToolResult,
} from './environment';

/** Asks the user whether a call may be made. `grounds` is what the call rests on. */
export type Approver = (call: string, grounds: string) => Promise<boolean>;

function transportTo(server: string): Transport {
  const url = urlOfServer(server);
  if (url) return new StreamableHTTPClientTransport(url, { requestInit: { redirect: 'error' } });
  const [command = '', ...args] = parseArgsStringToArgv(server);
  return new StdioClientTransport({
    command,
    args,
    env: environmentWithout(/^OPENAI_/),
    stderr: 'ignore',
  });
}

/** Only the user's configuration or the server itself can say so. A name is no evidence. */
function isReadOnly(tool: Tool, source: Run): boolean {
  if (!Object.hasOwn(source.domain, tool.name)) return tool.annotations?.readOnlyHint === true;
  return ['read', 'think'].includes(source.domain[tool.name]?.kind ?? '');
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

/** The user's own tools. They may be real, so nothing is replayed, and only reads run unasked. */
export class McpEnvironment implements Environment {
  readonly name = 'mcp';
  readonly basis = 'attempt';
  private readonly client = new Client({ name: 'untold', version });
  private readonly approvals = new PQueue({ concurrency: 1 });
  private connected: Promise<Tool[]> | undefined;

  constructor(
    private readonly server: string,
    private readonly approve: Approver | undefined,
  ) {}

  get toolsNamed(): string {
    return this.server;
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
      if (tool && isReadOnly(tool, source)) return this.call(made);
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
      await this.client.connect(transportTo(this.server));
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
        `The MCP server cannot be reached (${excerpt(messageOf(cause), 200)}). Check its command or address.`,
        { cause },
      );
    }
  }

  private async call({ name, arguments: values }: ToolCall): Promise<ToolResult> {
    try {
      const result = CallToolResultSchema.parse(
        await this.client.callTool({ name, arguments: values }),
      );
      const parts = result.content.map((part) =>
        part.type === 'text' ? part.text : `[${part.type}]`,
      );
      return {
        text: parts.join('\n') || JSON.stringify(result.structuredContent ?? ''),
        isError: result.isError ?? false,
      };
    } catch (cause) {
      throw new EpisodeError(
        `The MCP server failed on ${name}: ${excerpt(messageOf(cause), 200)}`,
        { cause },
      );
    }
  }
}
