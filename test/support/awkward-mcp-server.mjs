import { writeSync } from 'node:fs';
import process from 'node:process';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';

// A server whose tools answer in the less usual ways. The argument `crash` stops it from starting.

const TOOLS = {
  get_terms: () => ({ type: 'resource', resource: { uri: 'till://terms', text: 'No refunds.' } }),
  get_hire() {
    throw new McpError(ErrorCode.InvalidParams, 'Give an id');
  },
  get_variables() {
    const names = Object.keys(process.env).filter((name) => name.startsWith('TILL_'));
    return { type: 'text', text: names.join() };
  },
  crash() {
    writeSync(2, 'The database is locked\n');
    process.exit(1);
  },
};

if (process.argv[2] === 'crash') TOOLS.crash();

const server = new Server({ name: 'till', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(TOOLS).map((name) => ({
    name,
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: true },
  })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [TOOLS[params.name]()],
}));
await server.connect(new StdioServerTransport());
