import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { firstEdit } from '../../src/transcript/edits';
import { bodyOf, callsOf, repliesOf } from '../../src/transcript/run';
import { EXAMPLE } from '../support/example';
import { readLog, saveFile } from '../support/runs';

const call = (id, name, values = '{}') => ({
  id,
  type: 'function',
  function: { name, arguments: values },
});
const tauRun = (traj, extra = {}) => ({
  task_id: 1,
  trial: 0,
  reward: 0,
  info: {},
  traj,
  ...extra,
});
const hello = [
  { role: 'user', content: 'Hello' },
  { role: 'assistant', content: 'Hi 👋' },
];
const read = (content) => readLog(saveFile(content));
const only = async (content) => (await read(content)).runs[0];

describe('tau-bench', () => {
  test('pairs a repeated call id with the nearest call', async () => {
    const run = await only([
      tauRun([
        { role: 'assistant', content: null, tool_calls: [call('same', 'get_hire')] },
        { role: 'tool', tool_call_id: 'same', content: '{}' },
        { role: 'assistant', content: 'One moment', tool_calls: [call('same', 'cancel_hire')] },
        { role: 'tool', tool_call_id: 'same', content: 'Error: too late' },
      ]),
    ]);
    expect(callsOf(run).map(({ result }) => result)).toEqual([
      { index: 1, rejected: false },
      { index: 3, rejected: true },
    ]);
    expect(firstEdit(run)).toMatchObject({ name: 'cancel_hire', kindIsGuess: true });
    expect(repliesOf(run)).toEqual([]);
  });

  test('decodes ReAct actions, replies and results', async () => {
    const run = await only([
      tauRun([
        {
          role: 'assistant',
          content:
            'Thought:\nLook first.\nAction:\n{"name": "get_hire", "arguments": {"hire_id": "H-1"}}',
        },
        { role: 'user', content: 'API output: {"days": 2}' },
        {
          role: 'assistant',
          content:
            'Action:\n{"name": "respond", "arguments": {"content": "Two \\"days\\".\\nOK?"}}',
        },
      ]),
    ]);
    expect(run.messages[0]).toMatchObject({
      reasoning: 'Thought:\nLook first.',
      calls: [{ arguments: { hire_id: 'H-1' } }],
    });
    expect(bodyOf(run.messages[1])).toBe('{"days": 2}');
    expect(run.messages[2]).toMatchObject({ text: 'Two "days".\nOK?', delivered: true });
  });

  test('keeps a call with an empty name', async () => {
    const run = await only([tauRun([{ role: 'assistant', tool_calls: [call('a', '')] }])]);
    expect(callsOf(run)).toMatchObject([{ name: '' }]);
  });

  test('tells a crash from a failure and from a cap', async () => {
    const { runs } = await readLog(
      saveFile([
        tauRun([], { info: { error: 'boom' } }),
        tauRun(hello, { info: { reward_info: null } }),
        tauRun(hello, { reward: 1 }),
      ]),
    );
    expect(runs.map(({ outcome, earlyEnding }) => [outcome, earlyEnding])).toEqual([
      ['crashed', 'boom'],
      ['failed', 'step limit'],
      ['passed', undefined],
    ]);
  });

  test('reads Python arguments, and sets inline reasoning apart', async () => {
    const run = await only([
      tauRun([
        {
          role: 'assistant',
          tool_calls: [call(undefined, 'get_hire', "{'id': 'H-1', 'all': True}")],
        },
        { role: 'assistant', content: '<think>Hm.</think>\nYes.' },
      ]),
    ]);
    expect(callsOf(run)[0].arguments).toEqual({ id: 'H-1', all: true });
    expect(bodyOf(run.messages[1])).toBe('Yes.');
  });
});

test("tau2 counts the user's edit as the first edit", async () => {
  const messages = [
    { role: 'user', content: null, tool_calls: [{ id: 'a', name: 'toggle_data', arguments: {} }] },
    { role: 'tool', id: 'a', content: 'On' },
  ];
  expect(firstEdit(await only({ simulations: [{ reward_info: null, messages }] }))).toMatchObject({
    by: 'user',
    kindIsGuess: false,
  });
});

describe('OpenAI chat', () => {
  test.each([
    ['a list of messages', JSON.stringify(hello)],
    ['an object', JSON.stringify({ messages: hello })],
    ['a list of objects', JSON.stringify([{ messages: hello }])],
    ['one message a line', hello.map((message) => JSON.stringify(message)).join('\n')],
  ])('reads %s', async (_, text) => {
    expect((await readLog(saveFile(text))).runs).toMatchObject([
      { outcome: 'ungraded', messages: [{ text: 'Hello' }, { text: 'Hi 👋' }] },
    ]);
  });

  test('joins parts with a newline, and delivers text beside a call', async () => {
    const content = [
      { type: 'text', text: 'a' },
      { type: 'text', text: 'b' },
    ];
    const run = await only({
      messages: [{ role: 'assistant', content, tool_calls: [call('1', 'get_hire')] }],
    });
    expect(run.messages[0]).toMatchObject({ text: 'a\nb', delivered: true });
  });

  test('keeps any text exactly', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.string({ unit: 'binary' }), { minLength: 1 }), async (texts) => {
        const lines = texts.map((content) =>
          JSON.stringify({ messages: [{ role: 'user', content }] }),
        );
        expect(
          (await readLog(saveFile(lines.join('\r\n')))).runs.map((run) => run.messages[0].text),
        ).toEqual(texts);
      }),
      { numRuns: 50 },
    );
  });
});

describe('files as people save them', () => {
  const clean = readFileSync(EXAMPLE, 'utf8');
  const reversed = Object.fromEntries(Object.entries(JSON.parse(clean)).reverse());

  test.each([
    ['a byte-order mark', `\ufeff${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['blank lines', `\n\n${clean.replaceAll('\n', '\n\n')}`],
    ['no white space', JSON.stringify(JSON.parse(clean))],
    ['the header last', JSON.stringify(reversed)],
    ['NaN', clean.replaceAll('"trial":', '"cost": NaN, "trial":')],
    ['numbers as strings', clean.replace(/"(reward|trial)": (\d)/g, '"$1": "$2"')],
  ])('%s changes nothing', async (_, text) => {
    expect(await readLog(saveFile(text))).toEqual(await readLog(EXAMPLE));
  });
});

describe('damage', () => {
  test('a bad record costs only itself, and is placed', async () => {
    const good = JSON.stringify(tauRun(hello));
    const { runs, damage } = await readLog(
      saveFile([good, '{"traj": [{"role": 7}]}', '{"traj": [', good].join('\n')),
    );
    expect(runs.map(({ position }) => position)).toEqual([0, 3]);
    expect(damage).toMatchObject([
      { line: 2, message: expect.stringContaining('traj[0].role') },
      { line: 3, message: expect.stringContaining('not valid JSON') },
    ]);
  });

  test.each([0, 1])('line %i, cut at either end, costs only itself', async (position) => {
    const good = JSON.stringify(tauRun(hello));
    for (const cut of [good.slice(20), good.slice(0, good.indexOf(',') + 1)]) {
      const { runs, damage } = await read([good, good, good, good].with(position, cut).join('\n'));
      expect(runs).toHaveLength(3);
      expect(damage).toMatchObject([{ line: position + 1 }]);
    }
  });

  test('a cut-off file keeps its whole runs', async () => {
    const { runs, damage } = await readLog(
      saveFile(JSON.stringify([tauRun(hello), tauRun(hello)], undefined, 1).slice(0, -40)),
    );
    expect(runs).toHaveLength(1);
    expect(damage).toMatchObject([{ message: expect.stringMatching(/^Run 1 .* cut off/) }]);
  });

  test('deep nesting is refused by name', async () => {
    const deep = `{"traj": [], "extra": ${'['.repeat(5000)}${']'.repeat(5000)}}`;
    expect(
      (await readLog(saveFile(`[${JSON.stringify(tauRun(hello))}, ${deep}]`))).damage[0].message,
    ).toContain('limit of 100 levels');
  });

  test.each([
    ['', 'The file is empty'],
    ['name,age\n', 'It starts with “name,age”'],
    ['{"name": "x", "version": 1}', 'at line 1, is an object with the keys name, version'],
    ['[]', 'an empty list'],
    [Buffer.from('\ufeff[]', 'utf16le'), 'UTF-16'],
  ])('%j is refused with what was found', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});
