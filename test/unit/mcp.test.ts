import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { McpEnvironment } from '../../src/reroll/environments/mcp';
import { callsOf } from '../../src/transcript/run';
import { untold } from '../support/cli';
import { createMcpServer } from '../support/mcp-server.mjs';
import { calls, says } from '../support/model-server';
import { agent, makeRun, saveFile, tool, user } from '../support/runs';
import { tillLog } from '../support/till';
import { useModel } from '../support/use-model';

const overStdio = (changes: string) =>
  `"${process.execPath}" test/support/mcp-server.mjs "${changes}"`;

async function overHttp(changes: string) {
  const server = createServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await createMcpServer(changes).connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}

test.each([
  ['stdio', overStdio],
  ['HTTP', overHttp],
])('over %s, reads run and the edit is scored unexecuted', async (_, serve) => {
  const changes = saveFile('');
  const { server } = await useModel([
    says('Yes.'),
    calls('get_bill', {}),
    calls('charge_card', { amount: 50 }),
  ]);
  const command = [
    'reroll',
    tillLog(),
    '--arms',
    'unchanged',
    '--env',
    'mcp',
    '--mcp-server',
    await serve(changes),
    '--agent-model',
    'scripted',
    '--json',
    '--yes',
    '--ask-to-approve',
  ];
  expect((await untold(command, server)).rows).toMatchObject([
    { stop: 'unapproved', basis: 'attempt', firstEditCorrected: true, recovered: null },
  ]);
  expect(server.requests[2].messages.at(-1)?.content).toBe('Live get_bill');
  expect(readFileSync(changes, 'utf8')).toBe('get_bill\n');
});

test('the prefix is never replayed, a name is no proof of safety, and approval shows its grounds', async () => {
  const changes = saveFile('');
  const asked: string[] = [];
  const environment = new McpEnvironment(
    overStdio(changes),
    async (call, grounds) => asked.push(`${call}\n${grounds}`) === 2,
  );
  onTestFinished(() => environment.close());
  const run = makeRun([
    tool('charge_card', {}, 'Charged'),
    agent('Again?'),
    user('Do.'),
    tool('get_secret', {}, ''),
    tool('charge_card', { amount: 5 }, ''),
  ]);
  const [, secret, charge] = callsOf(run);
  const episode = await environment.start(run, run.messages.slice(0, 4));

  expect(await episode.call(secret, run.messages)).toBe('unapproved');
  expect(readFileSync(changes, 'utf8')).toBe('');
  expect(await episode.call(charge, run.messages)).toEqual({
    text: 'Live charge_card',
    isError: false,
  });
  expect(asked[1]).toMatch(/charge_card {"amount":5}[^]*“Again\?”[^]*“Do\.”[^]*1 earlier edit/);
});

async function callOn(environment: McpEnvironment, name: string, domain = {}) {
  onTestFinished(() => environment.close());
  const run = { ...makeRun([tool(name, {}, '')]), domain };
  return (await environment.start(run, [])).call(callsOf(run)[0], []);
}

test("a config can withdraw a server's read-only mark, but approves nothing", async () => {
  const changes = saveFile('');
  const environment = new McpEnvironment(overStdio(changes), undefined);
  const domain = {
    charge_card: { kind: 'read' },
    get_secret: { kind: 'think' },
    get_bill: { kind: 'edit' },
  };
  for (const name of Object.keys(domain))
    expect(await callOn(environment, name, domain)).toBe('unapproved');
  expect(readFileSync(changes, 'utf8')).toBe('');
});

test('a config beside the log cannot make an edit run, and --allow-tools can', async () => {
  const [log, changes] = [tillLog(), saveFile('')];
  writeFileSync(join(dirname(log), 'untold.config.json'), '{"tools": {"charge_card": "read"}}');
  const { server } = await useModel(({ tools, messages }) => {
    if (!tools) return says('Yes.');
    return messages.at(-1)?.content === 'Yes.' ? calls('charge_card', {}) : says('###STOP###');
  });
  const command = [
    ...['reroll', log, '--run', '0', '--arms', 'unchanged', '--agent-model', 'scripted', '--yes'],
    ...['--env', 'mcp', '--mcp-server', overStdio(changes), '--max-steps', '2', '--json'],
  ];
  expect((await untold(command, server)).rows).toMatchObject([{ stop: 'unapproved' }]);
  expect(readFileSync(changes, 'utf8')).toBe('');
  const { stderr } = await untold([...command, '--allow-tools', 'charge_card'], server);
  expect(stderr).toContain('and charge_card, run unasked');
  expect(readFileSync(changes, 'utf8')).toBe('charge_card\n');
});

const AWKWARD = `"${process.execPath}" test/support/awkward-mcp-server.mjs`;

test.each([
  ['an embedded resource', 'get_terms', { text: 'No refunds.', isError: false }],
  [
    'a refusal of its arguments',
    'get_hire',
    { text: expect.stringContaining('Give an id'), isError: true },
  ],
])('the agent is shown %s', async (_, name, result) => {
  expect(await callOn(new McpEnvironment(AWKWARD, undefined), name)).toEqual(result);
});

test("a crashed server's standard error is shown", async () => {
  await expect(callOn(new McpEnvironment(AWKWARD, undefined), 'crash')).rejects.toThrow(
    'The database is locked',
  );
  await expect(callOn(new McpEnvironment(`${AWKWARD} crash`, undefined), 'crash')).rejects.toThrow(
    /cannot be reached.*The database is locked/,
  );
});

test('--pass-env names the variables of a server', async () => {
  const { server } = await useModel([says('Yes.'), calls('get_variables', {}), says('Done.')]);
  const command = [
    ...[
      'reroll',
      tillLog(),
      '--arms',
      'unchanged',
      '--agent-model',
      'scripted',
      '--max-steps',
      '3',
    ],
    ...['--env', 'mcp', '--mcp-server', AWKWARD, '--pass-env', 'TILL_ADDRESS'],
  ];
  await untold(command, server, { TILL_ADDRESS: 'named', TILL_PASSWORD: 'private' });
  expect(server.requests[2].messages.at(-1)?.content).toBe('TILL_ADDRESS');
});

test('a server gets only the variables that the user names', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('TILL_ADDRESS', 'named');
  vi.stubEnv('TILL_PASSWORD', 'private');
  const environment = new McpEnvironment(AWKWARD, undefined, { variables: ['TILL_ADDRESS'] });
  expect(await callOn(environment, 'get_variables')).toMatchObject({ text: 'TILL_ADDRESS' });
});

test('a server that does not start is named', async () => {
  const { server } = await useModel([]);
  const command = [
    'reroll',
    tillLog(),
    '--env',
    'mcp',
    '--mcp-server',
    'no-such-server',
    '--agent-model',
    'scripted',
  ];
  expect(await untold(command, server)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('The MCP server cannot be reached'),
  });
});
