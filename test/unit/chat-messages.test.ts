import fc from 'fast-check';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { callsOf, type Run } from '../../src/transcript/run';
import { lines } from '../support/dialects';
import { readLog, saveFile } from '../support/runs';

const read = (content, settings?) => readLog(saveFile(content), settings);
const turnsOf = (run: Run) => run.messages.map(({ role, text }) => [role, text]);

const ask = { role: 'user', content: 'Is it due?' };
const reply = { role: 'assistant', content: 'On 3 May.' };
const call = {
  role: 'assistant',
  tool_calls: [{ id: 'a', function: { name: 'get_loan', arguments: '{}' } }],
};
const chat = [ask, reply];
const TURNS = [
  ['user', 'Is it due?'],
  ['assistant', 'On 3 May.'],
];

describe('a list of messages', () => {
  test('is found under any keys, with the id of its wrapper', () => {
    const keys = fc.array(fc.stringMatching(/^x[a-z_]{1,8}$/), { minLength: 1, maxLength: 4 });
    return fc.assert(
      fc.asyncProperty(keys, async (path) => {
        const wrapped = path.reduce<object>((inner, key) => ({ [key]: inner, tags: ['a'] }), chat);
        const { runs } = await read({ id: 'c-1', ...wrapped });
        expect(runs.map((run) => [run.id, turnsOf(run)])).toEqual([['c-1', TURNS]]);
      }),
      { numRuns: 20 },
    );
  });

  test.each([
    ['under "data"', { id: 'c-1', data: chat }],
    ['stored as text', { session_id: 'c-1', log: JSON.stringify(chat) }],
    ['beside an id named after it', { dialogue_id: 'c-1', user_id: 'u', dialogue: chat }],
    ['beside its own start', { id: 'c-1', input: [ask], trajectory: chat }],
    ['repeated in the output', { id: 'c-1', input: [ask], output: chat }],
    ['beside a prompt and an answer', { id: 'c-1', input: 'Due?', response: 'May', steps: chat }],
    [
      'beside people and an ideal answer',
      { id: 'c-1', people: [{ role: 'user' }], ideal: [reply], log: chat },
    ],
    ['in a list of runs under a key', { exported: 1, sessions: [{ id: 'c-1', turns: chat }] }],
    [
      'with other keys',
      {
        id: 'c-1',
        turns: [
          { speaker: 'Customer', text: ask.content },
          { speaker: 'AGENT', text: reply.content },
        ],
      },
    ],
    [
      'with its words under "message"',
      { id: 'c-1', turns: chat.map(({ role, content }) => ({ role, message: content })) },
    ],
  ])('is found %s', async (_, record) => {
    const { runs, notUnderstood } = await read(record);
    expect(runs.map((run) => [run.id, turnsOf(run)])).toEqual([['c-1', TURNS]]);
    expect(notUnderstood).toEqual([]);
  });

  test('that could be one of several is named, and the configuration chooses', async () => {
    const record = { heard: [{ ...ask, content: 'Is it dew?' }], call: { corrected: chat } };
    const { runs, damage } = await read(record);
    expect(runs).toEqual([]);
    expect(damage[0].message).toMatch(/"heard", "call.corrected". Set "messagesKey"/);
    expect(turnsOf((await read(record, { messagesKey: 'call.corrected' })).runs[0])).toEqual(TURNS);
  });

  test('is still found in a log that lacks the chosen key', async () => {
    expect(turnsOf((await read({ log: chat }, { messagesKey: 'other' })).runs[0])).toEqual(TURNS);
  });

  test('of rows from several conversations is read as those conversations', async () => {
    const rows = chat.flatMap((message) =>
      ['a', 'b'].map((session_id) => ({ session_id, ...message })),
    );
    const { runs } = await read(lines(rows));
    expect(runs.map((run) => [run.id, turnsOf(run)])).toEqual([
      ['a', TURNS],
      ['b', TURNS],
    ]);
  });
});

describe('results inside their calls', () => {
  const tool_calls = [
    { name: 'get_loan', arguments: {}, result: { due: '3 May' } },
    { name: 'notify', arguments: {} },
    { name: 'renew_loan', arguments: {}, error: 'Reserved' },
  ];

  test('come before the reply that the message holds', async () => {
    const [run] = (await read([ask, { ...reply, tool_calls }])).runs;
    expect(
      callsOf(run).map(
        ({ result }) => result && [run.messages[result.index].text, result.rejected],
      ),
    ).toEqual([['{"due":"3 May"}', false], undefined, ['Reserved', true]]);
    expect(turnsOf(run).at(-1)).toEqual(TURNS[1]);
  });

  test('come after its text, if the agent then speaks again', async () => {
    const first = { role: 'assistant', content: 'One moment.', tool_calls: tool_calls.slice(0, 1) };
    const [run] = (await read([first, reply])).runs;
    expect(turnsOf(run)).toEqual([
      ['assistant', 'One moment.'],
      ['tool', '{"due":"3 May"}'],
      TURNS[1],
    ]);
  });

  test('are found under other spellings', async () => {
    const toolCalls = [{ tool: 'get_loan', parameters: { loan: 7 }, output: 'Due' }];
    const [run] = (await read({ messages: [{ ...reply, toolCalls }], tools: { get_loan: {} } }))
      .runs;
    expect(callsOf(run)).toMatchObject([
      { name: 'get_loan', arguments: { loan: 7 }, result: { index: 1 } },
    ]);
    expect(run.tools).toMatchObject([{ name: 'get_loan' }]);
  });

  test('are not read twice', async () => {
    const asked = { role: 'assistant', tool_calls: tool_calls.slice(0, 1) };
    expect((await read([asked, { role: 'tool', content: 'Due' }])).runs[0].messages).toHaveLength(
      2,
    );
  });
});

describe("under the user's role", () => {
  test.each([
    { tool_call_id: 'a', content: 'Due on 3 May' },
    { name: 'get_loan', content: 'Due on 3 May' },
    { content: '{"due": "3 May"}' },
    { content: '<tool_response>Due on 3 May</tool_response>' },
    { content: 'Tool result for get_loan: due on 3 May' },
    { content: 'Observation: due on 3 May' },
  ])('%j is the result of the call before it', async (fields) => {
    const { runs, notUnderstood } = await read([ask, call, { role: 'user', ...fields }, reply]);
    expect(runs[0].messages[2]).toMatchObject({
      role: 'tool',
      delivered: false,
      answers: { id: 'a' },
    });
    expect(notUnderstood).toEqual([]);
  });

  test('other words in place of a result stay speech, and are reported', async () => {
    const { runs, notUnderstood } = await read([ask, call, { role: 'user', content: 'Stop.' }]);
    expect(runs[0].messages[2]).toMatchObject({ role: 'user', delivered: true });
    expect(notUnderstood).toEqual(["user's message where a tool's result was due"]);
  });

  test('JSON that answers no call is speech', async () => {
    const answered = [
      call,
      { role: 'tool', content: 'Due' },
      { role: 'user', content: '{"a": 1}' },
    ];
    expect((await read(answered)).runs[0].messages[2].role).toBe('user');
  });
});

test.each([
  [{ role: 'usr', content: 'Hi' }, 'role "usr"', { role: 'system', text: '[usr] Hi' }],
  [{ ...call, role: 'asistant' }, 'role "asistant"', { role: 'assistant', calls: [{ id: 'a' }] }],
  [
    { role: 'user', content: [{ type: 'txet', text: 'Hi' }] },
    'part type "txet"',
    { text: '[txet] Hi' },
  ],
  [{ ...call, tool_calls: [{ type: 'function' }] }, 'tool call with no name', { calls: [{}] }],
  [{ from: 'human' }, 'message with no "content"', { role: 'user' }],
  [{ role: 'user', contnet: 'Hi' }, 'message with no "content"', { role: 'user' }],
])('%j is kept, and named as %s', async (message, name, kept) => {
  const { runs, notUnderstood } = await read({
    messages: [message, { from: 'gpt', value: reply.content }],
  });
  expect(notUnderstood).toEqual([name]);
  expect(runs[0].messages).toMatchObject([kept, { text: reply.content }]);
  expect(runs[0].policy).toBeUndefined();
});

test('"-" reads standard input, and keeps its results in the working folder', () => {
  const cwd = dirname(saveFile(''));
  const piped = (...args: string[]) =>
    spawnSync(process.execPath, [resolve('dist/cli.js'), ...args], {
      cwd,
      input: gzipSync(JSON.stringify({ id: 'c-1', messages: chat })),
      encoding: 'utf8',
    });
  expect(piped('mark', '-', '--run', 'c-1', '--task', 'renewal').status).toBe(0);
  expect(existsSync(join(cwd, 'stdin.untold'))).toBe(true);
  expect(piped('show', '-', '--run', '0').stdout).toContain('renewal');
});
