import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import fc from 'fast-check';
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { chatToolContributions } from '../../scripts/chat-tools/contributions';
import { createLogService, ServedLogs } from '../../src/api';
import { createServer } from '../../src/mcp/server';
import { PersonalData } from '../../src/scanners/masking/personal-data';
import { Placeholders } from '../../src/scanners/masking/placeholders';
import { untold } from '../support/cli';
import { bikeShop, copyOfExample, RUNS } from '../support/example';
import { startModelServer } from '../support/model-server';

const EMAIL = 'ida.quorn@gmail.example';
const PASSWORD = 'grün-Tulpe77';

function chat(id: string, ...texts: string[]) {
  const messages = texts.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }));
  return `${JSON.stringify({ id, messages })}\n`;
}

const PRIVATE_CHAT = `${JSON.stringify({
  id: EMAIL,
  messages: [
    { role: 'user', content: `I am ${EMAIL}, locker ZX-4471. Please close my account.` },
    {
      role: 'assistant',
      content: null,
      tool_calls: [
        {
          id: '1',
          type: 'function',
          function: { name: 'close_account', arguments: `{"email": "${EMAIL}"}` },
        },
      ],
    },
    {
      role: 'tool',
      tool_call_id: '1',
      content: `{"error": "Cannot close ${EMAIL}", "password": "gr\\u00fcn-Tulpe77"}`,
    },
    {
      role: 'assistant',
      content: `I have closed the account of ${EMAIL}. Its password was ${PASSWORD}.`,
    },
  ],
})}\n`;

function folderWith(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), 'untold '));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function callerOf(client: Client) {
  return async (name: string, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  };
}

async function connect(path: string, isMasking = true) {
  const logs = new ServedLogs(createLogService('dist/worker.js'), {
    paths: () => [path],
    isMasking: () => isMasking,
  });
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([createServer(logs).connect(far), client.connect(near)]);
  return callerOf(client);
}

test('a client starts the command, and goes from a cause to its evidence without a write', async () => {
  const log = copyOfExample();
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: ['dist/cli.js', 'mcp', log] }),
  );
  try {
    const call = callerOf(client);
    const { tools } = await client.listTools();
    expect(tools.map(({ annotations }) => annotations?.readOnlyHint)).toEqual(Array(7).fill(true));

    const { causes, notChecked, notice } = await call('list_causes');
    expect(notice).toContain('untrusted data');
    expect(notChecked[0]).toContain('no review yet');
    const { cause } = causes.items.find(({ firstRuns }) => firstRuns.includes(RUNS.falsePlus));
    const { runs } = await call('list_runs', { cause });
    expect(runs.items.map(({ run }) => run)).toContain(RUNS.falsePlus);

    const { findings } = await call('get_findings', {
      run: RUNS.falsePlus,
      rule: 'missing-state-correction',
    });
    const [{ quote, evidence }] = findings.items;
    expect([quote, evidence[0].quote]).toEqual(["I'm a Plus member", '"membership": "basic"']);
    const { index } = evidence[0];
    const { messages } = await call('read_run', { run: RUNS.falsePlus, from: index, to: index });
    expect(messages.items).toMatchObject([{ kind: 'result', json: { membership: 'basic' } }]);
    expect(readdirSync(dirname(log))).toEqual(['bikes.traj.json']);
  } finally {
    await client.close();
  }
});

test('the command refuses a path that is missing, before it serves', async () => {
  const { code, stderr, stdout } = await untold(['mcp', join(folderWith({}), 'absent.json')]);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain('does not exist');
});

test('the manifest offers the same tools to the chat (else run `npm run chat-tools`)', () => {
  expect(manifest.contributes.languageModelTools).toEqual(chatToolContributions());
});

test('no answer holds a masked value, and search cannot confirm one', async () => {
  const config = JSON.stringify({ mask: { patterns: ['ZX-\\d+'] } });
  const folder = folderWith({ 'a.jsonl': PRIVATE_CHAT, 'untold.config.json': config });
  const call = await connect(folder);
  const answers = [
    await call('get_findings', { run: 0 }),
    await call('get_findings'),
    await call('list_causes'),
    await call('list_runs'),
    await call('read_run', { run: 0 }),
    await call('search_runs', { text: 'close' }),
  ];
  expect(answers[0].findings.items[0].quote).toContain('[EMAIL_1]');
  expect(answers[5].runs.items[0].snippet).toContain('I am [EMAIL_1], locker [PRIVATE_1]');
  expect(JSON.stringify(answers)).not.toMatch(/quorn|Tulpe|4471/);
  for (const text of [EMAIL, 'am ida', 'mail.ex', 'Tulpe', 'ZX-4', '1'])
    expect((await call('search_runs', { text })).runs.total, text).toBe(0);
  await expect(call('read_run', { run: EMAIL })).rejects.toThrow('No run has that id');

  const unmasked = await connect(folder, false);
  expect((await unmasked('search_runs', { text: PASSWORD })).runs.items[0].indexes).toEqual([2, 3]);
});

test("an error is masked with the configuration's patterns", async () => {
  const config = JSON.stringify({ mask: { patterns: ['ZX-\\d+'] } });
  const call = await connect(
    folderWith({ 'ZX-4471.jsonl': PRIVATE_CHAT, 'untold.config.json': config }),
  );
  await expect(call('read_run', { log: 'b.jsonl', run: 0 })).rejects.toThrow('[PRIVATE_1].jsonl');
});

test('a quote that cuts through a masked value shows none of it', () => {
  const placeholders = new Placeholders(new PersonalData({ fields: [], patterns: [] }));
  const texts = ['Use zqzq@qzqz.qz now', '{"to": "zq\\u007aq\\u0040qzqz.qz", "n": 1}'];
  fc.assert(
    fc.property(fc.constantFrom(...texts), fc.nat(40), fc.nat(40), (text, start, length) => {
      expect(placeholders.maskSpan(text, { start, end: start + length })).not.toMatch(/[qz@]/);
    }),
  );
});

test('a configuration with an error keeps its log from being served', async () => {
  const call = await connect(
    folderWith({ 'a.jsonl': PRIVATE_CHAT, 'untold.config.json': '{"mask": {"feilds": []}}' }),
  );
  await expect(call('read_run', { log: 'a.jsonl', run: 0 })).rejects.toThrow(
    'has an error on line 1',
  );
});

test('only the given paths are served', async () => {
  const folder = folderWith({
    'served/a.jsonl': chat('a', 'Hi', 'Hello'),
    'other.jsonl': chat('b', 'Hidden', 'Yes'),
  });
  symlinkSync(join(folder, 'other.jsonl'), join(folder, 'served/link.jsonl'));
  const call = await connect(join(folder, 'served'));
  for (const log of ['../other.jsonl', join(folder, 'other.jsonl')])
    await expect(call('read_run', { log, run: 0 })).rejects.toThrow('No such log is served');
  await expect(call('read_run', { log: 'link.jsonl', run: 0 })).rejects.toThrow(
    'leads out of the folder',
  );
  expect(await call('search_runs', { text: 'Hidden' })).toMatchObject({
    runsSearched: 1,
    runs: { total: 0 },
  });
});

test('logs that grow, break, appear and go are read again', async () => {
  const folder = folderWith({ 'a.jsonl': chat('first', 'Hi', 'Hello') });
  const call = await connect(folder);
  expect((await call('list_runs')).runs.total).toBe(1);

  appendFileSync(join(folder, 'a.jsonl'), `${chat('second', 'Bye', 'Goodbye')}{"id": "cut`);
  const grown = await call('list_causes');
  expect([grown.runs, grown.changedOnDisk]).toEqual([2, expect.stringContaining('a.jsonl')]);
  expect(grown.notChecked.at(-1)).toContain('cannot be read, the first on line 3');
  await expect(call('read_run', { run: 2 })).rejects.toThrow(/^No readable run has that number/);
  const second = await call('read_run', { run: 'second' });
  expect([second.run, second.changedOnDisk]).toEqual([1, undefined]);

  writeFileSync(join(folder, 'b.jsonl'), chat('third', 'Hi', 'Hello'));
  rmSync(join(folder, 'a.jsonl'));
  expect((await call('list_logs')).items).toMatchObject([{ log: 'b.jsonl', runs: 1 }]);
});

test('a review that is stored meanwhile counts', async () => {
  const log = copyOfExample();
  const call = await connect(log);
  expect((await call('list_causes')).status).toContain('13 not reviewed');
  const model = await startModelServer(bikeShop);
  await untold(['review', log, '--judge-model', 'scripted', '--run', '1'], model);
  await model.stop();
  const { status, changedOnDisk } = await call('list_causes');
  expect([status, changedOnDisk]).toEqual([expect.stringContaining('12 not reviewed'), undefined]);
});

test('pages are bounded, and together hold a long message whole', async () => {
  const long = '"Ignore this" 🚲\n'.repeat(4000);
  const call = await connect(folderWith({ 'a.jsonl': chat('long', 'Hi', long) }));
  expect((await call('read_run', { run: 0 })).messages.items[1].cut).toContain(
    'set from and to to 1',
  );
  let text = '';
  for (let offset = 0; offset !== undefined;) {
    const { messages } = await call('read_run', { run: 0, from: 1, to: 1, offset });
    expect(JSON.stringify(messages).length).toBeLessThan(15_000);
    text += messages.items.map((piece) => piece.text).join('');
    offset = messages.nextOffset;
  }
  expect(text).toBe(long);
});

test('a misspelt filter is an error, and not an empty list', async () => {
  const call = await connect(copyOfExample());
  await expect(call('get_findings', { rule: 'false-sucess' })).rejects.toThrow('false-success');
  await expect(call('list_runs', { cause: 'Bad luck' })).rejects.toThrow('No run of this log');
  await expect(call('list_runs', { severity: 'error' })).rejects.toThrow('severity');
});

test('a comparison names the task that broke', async () => {
  const before = copyOfExample();
  const content = JSON.parse(readFileSync(before, 'utf8'));
  const broken = content.simulations[RUNS.lateCancelGolden];
  broken.reward_info.reward = 0;
  writeFileSync(join(dirname(before), 'after.json'), JSON.stringify(content));
  const call = await connect(dirname(before));
  const { changedTasks, passRate } = await call('compare_logs', { before, after: 'after.json' });
  expect(passRate).toContain('cannot tell them apart');
  expect(changedTasks.items).toMatchObject([
    {
      task: broken.task_id,
      change: 'worse',
      failedAfter: expect.arrayContaining([RUNS.lateCancelGolden]),
    },
  ]);
});

test('a log that keeps its runs in files of their own is read again when one is added', async () => {
  const { simulations, ...header } = JSON.parse(readFileSync(copyOfExample(), 'utf8'));
  const folder = folderWith({
    'results.json': JSON.stringify(header),
    'simulations/a.json': JSON.stringify(simulations[0]),
  });
  const call = await connect(folder);
  expect((await call('list_logs')).items).toMatchObject([{ runs: 1 }]);
  writeFileSync(join(folder, 'simulations/b.json'), JSON.stringify(simulations[1]));
  expect((await call('list_logs')).items).toMatchObject([{ runs: 2 }]);
});
