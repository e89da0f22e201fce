import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { callsOf, type Run } from '../../src/transcript/run';
import { lines } from '../support/dialects';
import { readLog, saveFile } from '../support/runs';

// The real packages wrote these files, each playing one conversation with a scripted model. The
// scripts are in `writers/` beside them.
const FOLDER = 'test/fixtures/frameworks';
const POLICY = 'You work at a library desk.';
const THOUGHT = 'Read the loan, and try to renew it.';
const SPEECH = [
  ['user', 'Please renew loan L-7.'],
  ['assistant', 'Another reader has reserved it, so it stays due on 3 May.'],
  ['user', 'Thanks anyway.'],
  ['assistant', 'You are welcome.'],
];

const id = 'desk-1';
const policy = expect.stringContaining(POLICY);
const tools = [{ name: 'get_loan' }, { name: 'renew_loan', parameters: { type: 'object' } }];
const agent = { model: 'desk-model' };

const FILES = [
  ['langchain-dumpd.json', 'langchain-core 1.9.8', 'langchain', {}],
  ['langchain-to-dict.json', 'langchain-core 1.9.8', 'langchain', {}],
  ['langgraph-state.json', 'langgraph 1.3.6', 'langchain', { id }],
  ['langsmith-runs.jsonl', 'langsmith 0.18.4', 'langsmith', { id, policy, tools }],
  ['gemini-exchange.json', 'google-genai 3.12.0', 'gemini', { policy, tools, agent }],
  ['adk-session.json', 'google-adk 2.17.1', 'adk', { id }],
  ['adk-session-camel.json', 'google-adk 2.17.1', 'adk', { id }],
  [
    'openai-agents-chat.jsonl',
    'openai-agents 0.30.0',
    'openai-agents',
    { id, policy, tools, agent },
  ],
  ['openai-agents-items.json', 'openai-agents 0.30.0', 'openai-responses', {}],
  ['pydantic-ai.json', 'pydantic-ai-slim 2.85.0', 'pydantic-ai', { id, policy, agent }],
  ['vercel-ui.json', 'ai 6.0.347', 'vercel-ai', { id }],
  ['vercel-model.json', 'ai 6.0.347', 'openai-chat', {}],
] as const;

const read = (content) => readLog(saveFile(content));
const textOf = (file: string) => readFileSync(`${FOLDER}/${file}`, 'utf8');
const rowsOf = (file: string) =>
  textOf(file)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const speechOf = (run: Run) =>
  run.messages.filter(({ delivered }) => delivered).map(({ role, text }) => [role, text]);

function expectConversation(run: Run) {
  expect(speechOf(run)).toEqual(SPEECH);
  expect(callsOf(run)).toMatchObject([
    { name: 'get_loan', arguments: { loan: 'L-7' }, result: { rejected: false } },
    { name: 'renew_loan', arguments: { loan: 'L-7' }, result: { rejected: true } },
  ]);
  expect(run.messages[callsOf(run)[0].result!.index].text).toContain('3 May');
}

test.each(FILES)('%s, written by %s, is read', async (file, _, format, facts) => {
  const log = await readLog(`${FOLDER}/${file}`);
  expect(log).toMatchObject({ format, damage: [], notUnderstood: [], runs: [facts] });
  expectConversation(log.runs[0]);
  if (textOf(file).includes(THOUGHT))
    expect(log.runs[0].messages.flatMap(({ reasoning }) => reasoning ?? [])).toEqual([THOUGHT]);
});

test.each(['langsmith-runs.jsonl', 'openai-agents-chat.jsonl'])(
  '%s reads the same in any order',
  (file) => {
    const rows = rowsOf(file);
    const orders = fc.shuffledSubarray(rows, { minLength: rows.length });
    return fc.assert(
      fc.asyncProperty(orders, async (order) =>
        expectConversation((await read(lines(order))).runs[0]),
      ),
      { numRuns: 10 },
    );
  },
);

describe('LangSmith', () => {
  const rows = rowsOf('langsmith-runs.jsonl');
  const roots = rows.filter(({ parent_run_id }) => !parent_run_id);
  const nested = (row) => ({
    ...row,
    trace_id: undefined,
    child_runs: rows.filter(({ parent_run_id }) => parent_run_id === row.id).map(nested),
  });
  const halves = ({ outputs, end_time, ...start }) => [
    start,
    { id: start.id, trace_id: start.trace_id, dotted_order: start.dotted_order, outputs, end_time },
  ];

  test.each([
    ['nested in their parents', roots.map(nested)],
    ['sent in two halves', lines(rows.flatMap(halves))],
    ["in the API's answer", { runs: rows, cursors: {} }],
    ['without their children', roots],
  ])('rows %s give the conversation', async (_, content) => {
    const { runs } = await read(content);
    expect(runs).toMatchObject([{ id }]);
    expectConversation(runs[0]);
  });

  test('feedback grades a run', async () => {
    const graded = roots.map((row) => ({
      ...row,
      feedback_stats: { correctness: { n: 1, avg: 0 } },
    }));
    expect((await read(graded)).runs[0].outcome).toBe('failed');
  });
});

test("the Agents SDK's spans of the Responses API hold no messages, and the user is told what to save", async () => {
  const { runs, notUnderstood } = await readLog(`${FOLDER}/openai-agents-responses.jsonl`);
  expect(callsOf(runs[0]).map(({ name }) => name)).toEqual(['get_loan', 'renew_loan']);
  expect(notUnderstood).toEqual([expect.stringContaining('to_input_list()')]);
});

test("ADK's streamed pieces, rewound turns and errors are nobody's speech", async () => {
  const session = JSON.parse(textOf('adk-session-camel.json'));
  const said = (author: string, text: string, extra = {}) => ({
    author,
    invocationId: 'gone',
    content: { parts: [{ text }] },
    ...extra,
  });
  session.events.push(
    said('user', 'Cancel my card.'),
    said('desk', 'Done.'),
    { author: 'user', invocationId: 'back', actions: { rewindBeforeInvocationId: 'gone' } },
    said('desk', 'Any', { partial: true, invocationId: 'last' }),
    { author: 'desk', invocationId: 'last', errorMessage: 'Quota used up.' },
  );
  const [run] = (await read(session)).runs;
  expectConversation(run);
  expect(run.messages.at(-1)).toMatchObject({ role: 'system', text: 'Quota used up.' });
  expect(run.messages.filter(({ isOutsideConversation }) => isOutsideConversation)).toHaveLength(2);
  expect(run.policy).toBeUndefined();
});

test("LangChain's JavaScript messages may have blocks in place of content", async () => {
  const id = ['langchain_core', 'messages', 'AIMessage'];
  const kwargs = { content_blocks: [{ type: 'text', text: 'Hello' }] };
  const { runs } = await read([{ lc: 1, type: 'constructor', id, kwargs }]);
  expect(speechOf(runs[0])).toEqual([['assistant', 'Hello']]);
});

test("Pydantic AI's own feedback is not the user's, and an older retry fails its call", async () => {
  const request = (...parts) => ({ kind: 'request', parts });
  const response = (...parts) => ({ kind: 'response', parts });
  const { runs } = await read([
    request(
      { part_kind: 'system-prompt', content: POLICY },
      { part_kind: 'user-prompt', content: ['This one.', { kind: 'image-url', url: 'cover.png' }] },
    ),
    response({ part_kind: 'tool-call', tool_name: 'get_loan', args: '{}', tool_call_id: 'a' }),
    request({
      part_kind: 'retry-prompt',
      tool_name: 'get_loan',
      tool_call_id: 'a',
      content: 'Which?',
    }),
    response({ part_kind: 'text', content: 'Which loan?' }),
    request({ part_kind: 'retry-prompt', tool_name: null, content: 'Answer in French.' }),
  ]);
  expect(runs[0].policy).toBe(POLICY);
  expect(speechOf(runs[0])).toEqual([
    ['user', 'This one.\n[image]'],
    ['assistant', 'Which loan?'],
  ]);
  expect(callsOf(runs[0])[0].result).toEqual({ index: 3, rejected: true });
});

test.each([
  [{ type: 'dynamic-tool', toolName: 'renew', state: 'output-available', output: 'Done' }, false],
  [{ type: 'tool-renew', state: 'output-denied', approval: { approved: false } }, true],
  [{ type: 'tool-renew', state: 'approval-requested', approval: { id: 'x' } }, undefined],
  [
    {
      type: 'tool-invocation',
      toolInvocation: { toolCallId: 'a', toolName: 'renew', state: 'result', result: 1 },
    },
    false,
  ],
])("Vercel's part %j is a call whose failure is %s", async (part, rejected) => {
  const parts = [
    { toolCallId: 'a', ...part },
    { type: 'text', text: 'There.' },
  ];
  const { runs } = await read([{ role: 'assistant', parts }]);
  expect(callsOf(runs[0]).map(({ name, result }) => [name, result?.rejected])).toEqual([
    ['renew', rejected],
  ]);
  expect(runs[0].messages.at(-1)?.text).toBe('There.');
});

test("Gemini's results have no ids, and find their calls by name", async () => {
  const { runs } = await read({
    systemInstruction: { parts: [{ text: POLICY }] },
    tools: [
      { googleSearch: {} },
      { functionDeclarations: [{ name: 'a', parameters: { type: 'OBJECT' } }] },
    ],
    contents: [
      { parts: [{ text: 'Hello' }, { inlineData: { data: 'AAAA' } }] },
      { role: 'model', parts: [{ functionCall: { name: 'a' } }, { functionCall: { name: 'b' } }] },
      {
        role: 'user',
        parts: ['b', 'a'].map((name) => ({ functionResponse: { name, response: {} } })),
      },
    ],
  });
  expect(runs).toMatchObject([
    { policy: POLICY, tools: [{ name: 'a', parameters: { type: 'object' } }] },
  ]);
  expect(speechOf(runs[0])).toEqual([['user', 'Hello\n[inlineData]']]);
  expect(callsOf(runs[0]).map(({ result }) => result?.index)).toEqual([3, 2]);
});

describe('ShareGPT', () => {
  const calls = ['get_loan', 'renew_loan'].map((name) =>
    JSON.stringify({ name, arguments: { loan: 'L-7' } }),
  );
  const results = ['Due on 3 May', 'Error: reserved'];
  const tagged = (tag: string, texts: string[]) =>
    texts.map((text) => `<${tag}>\n${text}\n</${tag}>`).join('\n');

  test.each([
    [
      'as turns',
      [['function_call', `[${calls.join()}]`], ...results.map((text) => ['observation', text])],
    ],
    [
      'in tags',
      [
        ['gpt', tagged('tool_call', calls)],
        ['tool', tagged('tool_response', results)],
      ],
    ],
    [
      "in tags, the results as the user's",
      [
        ['gpt', tagged('tool_call', calls)],
        ['human', tagged('tool_response', results)],
      ],
    ],
  ])('has its calls %s', async (_, work) => {
    const [ask, ...rest] = SPEECH.map(([role, text]) => [role === 'user' ? 'human' : 'gpt', text]);
    const conversations = [ask, ...work, ...rest].map(([from, value]) => ({ from, value }));
    const log = await read([{ id, conversations, system: POLICY, tools: JSON.stringify(tools) }]);
    expect(log).toMatchObject({
      format: 'sharegpt',
      notUnderstood: [],
      runs: [{ id, policy, tools }],
    });
    expectConversation(log.runs[0]);
  });
});
