import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LogFile } from '../../src/formats/log-file';
import { lines, span } from '../support/dialects';
import { outlineOf, readOnlyRun } from '../support/outline';
import { saveFile } from '../support/runs';

const ASK = 'Renew my loan of the atlas.';
const RESULT = 'Loan 88 now runs until 3 May.';
const REPLY = 'Renewed until 3 May.';
const WHOLE = [`user: ${ASK}`, 'renew({"loan":88})', `tool: ${RESULT}`, `assistant: ${REPLY}`];
const SHORT = [`user: ${ASK}`, `assistant: ${REPLY}`];

const user = (content: string) => ({ role: 'user', content });
const system = (content: string) => ({ role: 'system', content });
const agent = (content: string) => ({ role: 'assistant', content });
const calling = (text = '{"loan":88}') => ({
  role: 'assistant',
  tool_calls: [{ id: 'k', function: { name: 'renew', arguments: text } }],
});
const result = { role: 'tool', tool_call_id: 'k', content: RESULT };
const history = [user(ASK), calling(), result];

const during = (start: number, end: number, parent?: number) => ({
  start_time: 1.7e9 + start,
  end_time: 1.7e9 + end,
  parent_span_id: parent && `s${parent}`,
});
const messages = (operation: string, input?: object[], output?: object[]) => ({
  'gen_ai.operation.name': operation,
  'gen_ai.request.model': 'm',
  'gen_ai.input.messages': input && JSON.stringify(input),
  'gen_ai.output.messages': output && JSON.stringify(output),
});
const chat = (id: number, input?: object[], output?: object[], extra = {}) =>
  span(id, messages('chat', input, output), extra);
const agentSpan = (id: number, input?: object[], output?: object[], extra = {}) =>
  span(id, messages('invoke_agent', input, output), extra);
const tool = (id: number, extra = {}, attributes = {}) =>
  span(
    id,
    {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'renew',
      'gen_ai.tool.call.arguments': '{"loan":88}',
      'gen_ai.tool.call.result': RESULT,
      ...attributes,
    },
    extra,
  );
const logRecord = (id: number, time: number, event_name: string, body: object) => ({
  trace_id: 't',
  span_id: `s${id}`,
  timestamp: 1.7e9 + time,
  attributes: {},
  event_name,
  body,
});
const first = chat(1, [user(ASK)], [calling()]);
const last = chat(9, history, [agent(REPLY)]);

const READ_WHOLE: Record<string, object[]> = {
  "arguments only on the tool's span": [chat(1, [user(ASK)], [calling('')]), tool(2), last],
  'arguments that were cut off': [chat(1, [user(ASK)], [calling('{"lo')]), tool(2), last],
  'arguments only in the next request': [chat(1, [user(ASK)], [calling('{}')]), last],
  'a result that the next request leaves empty': [
    first,
    tool(2),
    chat(9, [user(ASK), calling(), { ...result, content: '' }], [agent(REPLY)]),
  ],
  "a result that comes back under the user's role": [
    first,
    tool(2),
    chat(9, [user(ASK), calling(), user(`Observation: ${RESULT}`)], [agent(REPLY)]),
  ],
  "messages only on the agent's span": [
    agentSpan(1, [user(ASK)], [agent(REPLY)], during(1, 9)),
    chat(2, undefined, undefined, during(2, 3, 1)),
    tool(3, during(4, 5, 1)),
  ],
  "a whole history as the agent's output": [
    agentSpan(1, [user(ASK)], [...history, agent(REPLY)], during(1, 9)),
    tool(3, during(4, 5, 1)),
  ],
  "a last answer only on the agent's span": [
    agentSpan(1, [user(ASK)], [agent(REPLY)], during(1, 9)),
    chat(2, [user(ASK)], [calling()], during(2, 3, 1)),
    chat(3, history, undefined, during(4, 5, 1)),
  ],
  'messages in log records': [
    logRecord(1, 1.1, 'gen_ai.user.message', { content: ASK }),
    logRecord(1, 1.2, 'gen_ai.choice', { message: { tool_calls: calling().tool_calls } }),
    chat(1),
    logRecord(2, 2.1, 'gen_ai.tool.message', { id: 'k', content: RESULT }),
    logRecord(2, 2.2, 'gen_ai.choice', { message: { content: REPLY } }),
  ],
  "a result under its tool's name": [
    first,
    chat(9, [user(ASK), calling(), { role: 'renew', content: RESULT }], [agent(REPLY)]),
  ],
  'a call on three nested spans': [
    first,
    tool(2, during(2, 7), { 'gen_ai.tool.call.result': undefined }),
    tool(3, during(3, 6, 2), { 'gen_ai.tool.name': 'library__renew' }),
    tool(4, during(4, 5, 3), { 'gen_ai.tool.call.arguments': '{"arguments": {"loan": 88}}' }),
    chat(9, undefined, [agent(REPLY)]),
  ],
  'a call on the spans of two tracers': [first, tool(2, during(2, 5)), tool(3, during(3, 4)), last],
  'a request on the spans of two tracers': [
    first,
    chat(8, [...history, user('')], [agent(REPLY)], during(8, 10)),
    last,
  ],
  'a request whose halves are on nested spans': [
    chat(1, [user(ASK)], undefined, during(1, 4)),
    chat(2, undefined, [calling()], during(2, 3, 1)),
    last,
  ],
  'a span that was also sent at its start': [first, last, chat(9, history)],
  'each span under the one before': [
    first,
    tool(2, during(2, 3, 1)),
    chat(3, history, [agent(REPLY)], during(4, 5, 2)),
  ],
  ...Object.fromEntries(
    [
      `ToolUseBlock(id='k', input={'loan': 88}, name='renew', type='tool_use')`,
      `[ChatCompletionMessageToolCall(id='k', function=Function(arguments='{"loan":88}', name='renew'), type='function')]`,
      `ChatCompletionMessage(content=None, role='assistant', tool_calls=[Call(id='k', function=Function(arguments='{"loan":88}', name='renew'))])`,
    ].map((printed) => [printed, [chat(1, [user(ASK)], [agent(printed)]), tool(2), last]]),
  ),
};

test.each(Object.entries(READ_WHOLE))('a trace is read whole with %s', async (_, spans) => {
  const anyOrder = fc.shuffledSubarray(spans, { minLength: spans.length });
  await fc.assert(
    fc.asyncProperty(anyOrder, async (shuffled) => {
      expect(outlineOf(await readOnlyRun(lines(shuffled)))).toEqual(WHOLE);
    }),
    { numRuns: 3 },
  );
});

describe('events that only look alike are kept', () => {
  test('two equal calls that the model made at once', async () => {
    const twice = {
      role: 'assistant',
      tool_calls: ['a', 'b'].map((id) => ({ ...calling().tool_calls[0], id })),
    };
    const run = await readOnlyRun([
      chat(1, [user(ASK)], [twice]),
      tool(2, during(2, 5)),
      tool(3, during(3, 4)),
    ]);
    expect(outlineOf(run).filter((line) => line.startsWith('tool'))).toHaveLength(2);
  });

  test('one answer to two questions', async () => {
    const run = await readOnlyRun([
      chat(1, [user('The atlas.')], [agent('Done.')]),
      chat(2, [user('The almanac.')], [agent('Done.')], during(2, 3, 1)),
    ]);
    expect(outlineOf(run)).toHaveLength(4);
  });

  test('the turns of agent spans that follow each other', async () => {
    const run = await readOnlyRun([
      agentSpan(1, [user(ASK)], [agent(REPLY)]),
      agentSpan(2, [user(ASK), agent(REPLY), user('Thanks.')], [agent('Welcome.')]),
    ]);
    expect(outlineOf(run)).toEqual([...SHORT, 'user: Thanks.', 'assistant: Welcome.']);
  });

  test('a structured answer that Python printed', async () => {
    const run = await readOnlyRun([chat(1, [user(ASK)], [agent("Loan(due='May')")])]);
    expect(outlineOf(run).at(-1)).toBe("assistant: Loan(due='May')");
  });
});

describe('attributes that were cut', () => {
  const whole = {
    'input.value': JSON.stringify({ messages: history }),
    'output.value': JSON.stringify({ choices: [{ message: agent(REPLY) }] }),
  };
  const kept = {
    'llm.input_messages.0.message.role': 'user',
    'llm.input_messages.0.message.content': ASK,
  };

  test.each([
    ['the last ones', { 'openinference.span.kind': 'LLM', ...kept }],
    ['the first ones, with the kind', { 'llm.input_messages.2.message.content': RESULT }],
  ])('%s are taken from input.value', async (_, attributes) => {
    expect(outlineOf(await readOnlyRun([span(1, { ...whole, ...attributes })]))).toEqual(WHOLE);
  });

  test('an answer that no attribute kept is named', async () => {
    const attributes = { ...kept, 'input.value': whole['input.value'] };
    const run = await readOnlyRun([span(1, attributes, { dropped_attributes_count: 9 })]);
    expect(run.notUnderstood).toEqual([expect.stringContaining('limit on attributes')]);
  });

  test('JSON that breaks off is named, and is nobody’s words', async () => {
    const cut = {
      ...messages('chat', [], [agent(REPLY)]),
      'gen_ai.input.messages': '[{"role": "us',
    };
    const run = await readOnlyRun([span(1, cut)]);
    expect(outlineOf(run)).toEqual([`assistant: ${REPLY}`]);
    expect(run.notUnderstood).toEqual([expect.stringContaining('length limit')]);
  });
});

describe("a guardrail's words are not the conversation's", () => {
  const question = [system('Is this abuse?'), user(ASK)];
  const answered = chat(5, [system('Run the library.'), user(ASK)], [agent(REPLY)]);
  const asked = chat(2, question, [agent('It is not.')], during(2, 3, 1));

  test.each([
    ['by its kind', [span(1, { 'openinference.span.kind': 'GUARDRAIL' }, during(1, 4)), asked]],
    ['by its name', [span(1, {}, { name: 'abuse_guardrail', ...during(1, 4) }), asked]],
    ['by a verdict on the question', [chat(2, question, [agent('{"abuse": false}')])]],
    [
      'by a verdict on the reply',
      [chat(7, [system('Rude?'), user(REPLY)], [agent('{"rude": 0}')])],
    ],
  ])('%s', async (_, spans) => {
    const run = await readOnlyRun([...spans, answered]);
    expect(run.messages.filter(({ delivered }) => delivered).map(({ text }) => text)).toEqual([
      ASK,
      REPLY,
    ]);
    expect(run.messages.filter(({ role }) => role === 'assistant')).toHaveLength(2);
    expect(run.policy).toBe('Run the library.');
  });

  test('by the history that leaves it out', async () => {
    const run = await readOnlyRun([first, chat(2, [user('Allowed?')], [agent('Yes.')]), last]);
    expect(outlineOf(run).filter((line) => !line.startsWith('('))).toEqual(WHOLE);
  });

  test.each([0.5, 3])('when it is handed the whole history, at %f seconds', async (start) => {
    const own = [system('Run the library.'), user(ASK)];
    const given = start < 1 ? [user(ASK)] : [...history, user('Is that all right?')];
    const run = await readOnlyRun([
      chat(1, own, [calling()]),
      tool(2),
      chat(3, [system('Is this abuse?'), ...given], [agent('No.')], during(start, start + 0.2)),
      chat(4, [...own, calling(), result], [agent(REPLY)]),
    ]);
    expect(outlineOf(run).filter((line) => !/^(?:\(|system)/.test(line))).toEqual(WHOLE);
  });

  test('unless the whole program has that name', async () => {
    const root = span(1, {}, { name: 'guardrails demo', ...during(1, 9) });
    const run = await readOnlyRun([root, chat(2, [user(ASK)], [agent(REPLY)], during(2, 3, 1))]);
    expect(outlineOf(run)).toEqual(SHORT);
  });
});

describe('scores', () => {
  const turn = chat(1, [user(ASK)], [agent(REPLY)]);
  const listed = (prefix: string, field: string, value: unknown) => ({
    [`${prefix}.0.evaluation.name`]: 'success',
    [`${prefix}.0.evaluation.${field}`]: value,
  });
  const event = { 'gen_ai.evaluation.name': 'success', 'gen_ai.evaluation.score.label': 'fail' };

  test.each([
    ['a list', span(2, listed('trace.evaluations', 'score', 0))],
    ['a label', span(2, listed('evaluations', 'label', 'incorrect'))],
    ['a column', span(2, {}, { 'eval.success.score': 0 })],
    [
      'an event',
      span(2, {}, { events: [{ name: 'gen_ai.evaluation.result', attributes: event }] }),
    ],
    ['a log record', { ...logRecord(1, 5, 'gen_ai.evaluation.result', {}), attributes: event }],
    [
      'a linked span',
      span(2, listed('evaluations', 'score', 0), { trace_id: 'later', links: [{ trace_id: 't' }] }),
    ],
    [
      "the session's later trace",
      span(
        2,
        { 'session.id': 't', ...listed('session.evaluations', 'score', 0) },
        { trace_id: 'later' },
      ),
    ],
  ])('are found in %s', async (_, scored) => {
    const run = await readOnlyRun([scored, turn]);
    expect(run).toMatchObject({ outcome: 'failed', id: 't' });
    expect(outlineOf(run)).toEqual(SHORT);
  });

  test('that decide nothing are named', async () => {
    const run = await readOnlyRun([turn, span(2, { 'eval.tone.score': 1 })]);
    expect(run).toMatchObject({
      outcome: 'ungraded',
      notUnderstood: [expect.stringContaining('"tone"')],
    });
  });
});

describe('Langfuse', () => {
  const trace = {
    id: 'tr',
    name: 'desk',
    timestamp: '2026-05-01T09:00:00Z',
    tags: [],
    input: ASK,
    output: REPLY,
  };
  const observation = (id: number, type: string, fields = {}) => ({
    id: `o${id}`,
    traceId: 'tr',
    type,
    startTime: `2026-05-01T09:00:0${id}Z`,
    endTime: `2026-05-01T09:00:0${id}.5Z`,
    ...fields,
  });
  const score = {
    traceId: 'tr',
    name: 'correctness',
    dataType: 'CATEGORICAL',
    value: 0,
    stringValue: 'correct',
  };

  test.each([
    ['a column of labels', [{ ...trace, success: ['True'], tone: null }]],
    ['an object of columns', [{ ...trace, scores: { reward: [1] } }]],
    ['a category', [{ ...trace, scores: [score] }]],
    ['a row of its own', [score, trace]],
  ])('reads a trace with no observations, and its score in %s', async (_, rows) => {
    const run = await readOnlyRun(lines(rows));
    expect([run.outcome, ...outlineOf(run)]).toEqual(['passed', ...SHORT]);
  });

  test("keeps a session's traces in order", async () => {
    const later = {
      ...trace,
      id: 'tr2',
      timestamp: '2026-05-01T09:05:00Z',
      input: 'Thanks.',
      output: 'Welcome.',
    };
    const run = await readOnlyRun([later, trace].map((each) => ({ ...each, sessionId: 's' })));
    expect(outlineOf(run)).toEqual([...SHORT, 'user: Thanks.', 'assistant: Welcome.']);
  });

  test('names a misspelt type, and keeps a guardrail apart', async () => {
    const observations = [
      observation(1, 'GUARDRAIL', { input: 'Abuse?', output: 'No.' }),
      observation(2, 'GENERATON', { model: 'm', input: [user(ASK)], output: agent(REPLY) }),
      observation(3, 'AGENT'),
    ];
    const run = await readOnlyRun({ trace: { id: 'tr' }, observations });
    expect(outlineOf(run)).toEqual(SHORT);
    expect(run.notUnderstood).toEqual(['observation type "GENERATON"']);
  });
});

test.each([
  [[{ role: 'usr', content: ASK }], 'role "usr"'],
  [[user(ASK), { type: 'item_refrence', id: 'i' }], 'item_refrence'],
  [{ mesages: [user(ASK)] }, 'request with the keys "mesages"'],
])('the request %j is named as not understood', async (input, name) => {
  const run = await readOnlyRun([chat(1, input, [agent(REPLY)])]);
  expect(run.notUnderstood).toEqual([expect.stringContaining(name)]);
});

test('what joins no run is named', async () => {
  const stray = span(2, { 'eval.success.score': 1 }, { trace_id: 'gone' });
  const log = await LogFile.open(saveFile(lines([last, stray, { spam_id: 1 }])));
  expect(log.notUnderstood().map(({ what }) => what)).toEqual([
    'record with the keys "spam_id"',
    'score "success", which belongs to no run',
  ]);
  log.close();
});
