import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { agentPrompt } from '../../src/reroll/prompts';
import { callsOf, type Run } from '../../src/transcript/run';
import {
  ASK,
  inspectHeader,
  inspectSample,
  lines,
  NAME,
  REPLY,
  RESULT,
  SAMPLES,
  THOUGHT,
  VALUES,
} from '../support/dialects';
import { readLog, saveFile } from '../support/runs';

const read = (content) => readLog(saveFile(content));
const speechOf = (run: Run) =>
  run.messages.filter(({ delivered }) => delivered).map(({ text }) => text);

describe.each(SAMPLES)('%s (%#)', (format, content, facts) => {
  const text = typeof content === 'string' ? content : JSON.stringify(content, undefined, 2);

  test('gives the conversation, and what the format says of it', async () => {
    const log = await read(text);
    const [run] = log.runs;
    expect(log).toMatchObject({ format, damage: [], runs: [facts] });
    expect(speechOf(run)).toEqual([ASK, REPLY]);
    expect(run.messages.flatMap(({ reasoning }) => reasoning ?? [])).toEqual([THOUGHT]);
    expect(callsOf(run)).toMatchObject([{ name: NAME, arguments: VALUES }]);
    const { index, rejected } = callsOf(run)[0].result!;
    expect(run.messages[index].text).toBe(RESULT);
    expect(rejected).toBe(!/^openai|atif|codex/.test(format));
  });

  test('is the same gzipped, with a byte-order mark, CRLF and blank lines', async () => {
    const saved = gzipSync(`\ufeff${text.replaceAll('\n', '\r\n\r\n')}\r\n`);
    expect(await read(saved)).toEqual(await read(text));
  });

  test('can be put to a model, with each call answered at once', async () => {
    const [run] = (await read(text)).runs;
    const prompt = agentPrompt(run, run.messages);
    const call = prompt.findIndex((message) => 'calls' in message && message.calls.length > 0);
    expect(prompt[call + 1]).toMatchObject({ role: 'tool', text: RESULT });
  });
});

test.each([
  { text: 'Helmet', price: 5 },
  { type: 'search_result', title: 'Locks' },
  { type: 'file', name: 'map.pdf', size: 3 },
  { type: 'text', label: 'Surname' },
  { type: 'phone_call', id: 7 },
])("a tool's data %j is not taken for a content part", async (data) => {
  const { runs } = await read([{ role: 'tool', content: [data] }]);
  expect(JSON.parse(runs[0].messages[0].text)).toEqual([data]);
});

test.each([
  { choices: [{ message: { role: 'assistant', audio: { transcript: REPLY } } }] },
  { status_code: 200, body: { choices: [{ message: { role: 'assistant', content: REPLY } }] } },
  REPLY,
])('the response %j ends the conversation', async (response) => {
  const { runs } = await read({ messages: [{ role: 'user', content: ASK }], response });
  expect(speechOf(runs[0])).toEqual([ASK, REPLY]);
});

test("a provider's own call, a custom call and their results all count", async () => {
  const refused = { type: 'error-text', value: RESULT };
  const { runs } = await read([
    {
      role: 'assistant',
      content: [{ type: 'tool_use', id: 'a', name: 'search', input: {} }],
      tool_calls: [{ id: 'b', type: 'custom', custom: { name: NAME, input: 'H-1' } }],
    },
    { type: 'function_call_result', id: 'other', callId: 'b', output: refused },
    { type: 'function_call_result', callId: 'a', output: { type: 'text', text: 'None' } },
  ]);
  expect(callsOf(runs[0])).toMatchObject([
    { name: 'search', result: { index: 2, rejected: false } },
    { name: NAME, argumentsText: 'H-1', result: { index: 1, rejected: true } },
  ]);
  expect(runs[0].messages.map(({ text }) => text)).toEqual(['', RESULT, 'None']);
});

test("Claude Code's notices are nobody's speech, even beside the user's words", async () => {
  const line = (type: string, texts: string[], extra = {}) => ({
    type,
    sessionId: 's',
    message: { content: texts.map((text) => ({ type: 'text', text })) },
    ...extra,
  });
  const { runs } = await read(
    lines([
      line('user', ['<ide_opened_file>hires.py</ide_opened_file>', ASK]),
      line('user', ['[Request interrupted by user]']),
      line('assistant', ['Overloaded'], { isApiErrorMessage: true }),
      { type: 'result', subtype: 'success', is_error: true, result: 'Overloaded' },
    ]),
  );
  expect(speechOf(runs[0])).toEqual([ASK]);
  expect(runs[0].earlyEnding).toBe('Overloaded');
});

test.each([
  ['Exit code: 2\nOutput:\nNo such file', true],
  ['{"output": "", "metadata": {"exit_code": 2}}', true],
  ['Exit code: 0\nOutput:\nExit code: 2\n{"exit_code": 2}', false],
])("Codex's result %j failed: %s", async (output, rejected) => {
  const items = [
    { type: 'function_call', call_id: 'c', name: 'shell', arguments: '{}' },
    { type: 'function_call_output', call_id: 'c', output },
  ];
  const { runs } = await read(lines(items.map((payload) => ({ type: 'response_item', payload }))));
  expect(callsOf(runs[0])[0].result?.rejected).toBe(rejected);
});

test.each([
  ['C', 'passed'],
  ['P', 'failed'],
  ['Yes', 'passed'],
  ['1.0', 'passed'],
  [false, 'failed'],
  [7, 'ungraded'],
  [{ a: 1 }, 'ungraded'],
  [null, 'ungraded'],
])("Inspect's score %j is %s", async (value, outcome) => {
  const { runs } = await read({ ...inspectHeader, samples: [inspectSample(1, value)] });
  expect(runs[0].outcome).toBe(outcome);
});
