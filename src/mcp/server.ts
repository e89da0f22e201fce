import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { once } from 'node:events';
import { version } from '../../package.json';
import { ASSISTANT_INSTRUCTIONS, ASSISTANT_TOOLS, ServedLogs, startLogService } from '../api';
import type { Serving } from '../api/assistant/served-logs';

const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

export function createServer(logs: ServedLogs): McpServer {
  const server = new McpServer(
    { name: 'untold', title: 'Untold', version },
    { instructions: ASSISTANT_INSTRUCTIONS },
  );
  for (const tool of ASSISTANT_TOOLS) {
    const { name, title, description, input: inputSchema } = tool;
    server.registerTool(
      name,
      { title, description, inputSchema, annotations: READ_ONLY },
      async (input, { signal }) => ({
        content: [{ type: 'text', text: await tool.call(logs, input, signal) }],
      }),
    );
  }
  return server;
}

/** Serves logs on standard input and output, until the client closes the input. */
export async function serve(serving: Serving, workerScript: string): Promise<void> {
  // The logs are read on another thread, so that this one can answer pings and cancellations
  // meanwhile.
  const worker = startLogService(workerScript);
  const logs = new ServedLogs(worker.api, serving);
  try {
    await createServer(logs).connect(new StdioServerTransport());
    await once(process.stdin, 'end');
    await logs.idle();
  } finally {
    await worker.stop();
  }
}
