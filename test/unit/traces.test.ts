import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeChat } from '../../src/formats/readers/chat';
import { agentPrompt, userPrompt } from '../../src/reroll/prompts';
import { callsOf, type Run } from '../../src/transcript/run';
import { chatSpan, genAiSpans, lines, span } from '../support/dialects';
import { readLog, saveFile } from '../support/runs';

const read = (content) => readLog(saveFile(content));
const speechOf = (run: Run) =>
  run.messages.filter(({ delivered }) => delivered).map(({ text }) => text);
const workOf = (run: Run) =>
  callsOf(run).map(({ name, result }) => `${name}: ${result && run.messages[result.index].text}`);
const says = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });
const calls = (...names: [id: string, name: string][]) => ({
  role: 'assistant',
  parts: names.map(([id, name]) => ({ type: 'tool_call', id, name, arguments: {} })),
});
const answers = (id: string, response: string) => ({
  role: 'tool',
  parts: [{ type: 'tool_call_response', id, response }],
});
const toolSpan = (id: number, name: string, result: string, extra = {}) =>
  span(
    id,
    {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': name,
      'gen_ai.tool.call.result': result,
    },
    extra,
  );
const ask = says('user', 'Where is my bike?');

test('traces read the same in any order, and when spans are sent twice', async () => {
  const { runs } = await read(genAiSpans);
  const shuffled = fc.shuffledSubarray([...genAiSpans, ...genAiSpans], { minLength: 8 });
  await fc.assert(
    fc.asyncProperty(
      shuffled,
      async (spans) => void expect((await read(lines(spans))).runs).toEqual(runs),
    ),
    { numRuns: 20 },
  );
});

test('traces of one session are one run, in which a user may say the same twice', async () => {
  const turn = (id: number, session: string) => {
    const each = chatSpan(id, [says('user', 'Yes.')], [says('assistant', `Step ${id}`)], {
      trace_id: `t${id}`,
    });
    return { ...each, attributes: { ...each.attributes, 'session.id': session } };
  };
  const { runs } = await read([turn(1, 'a'), turn(2, 'b'), turn(3, 'a')]);
  expect(runs.map(speechOf)).toEqual([
    ['Yes.', 'Step 1', 'Yes.', 'Step 3'],
    ['Yes.', 'Step 2'],
  ]);
});

test("traces keep a sub-agent's words from passing for replies", async () => {
  const tool = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'ask_expert' };
  const inner = chatSpan(2, [says('user', 'Advise.')], [says('assistant', 'Refuse.')], {
    parent_span_id: 's1',
  });
  const { runs } = await read([span(1, tool), inner]);
  expect(runs[0].messages.map(({ text }) => text)).toContain('Refuse.');
  expect(speechOf(runs[0])).toEqual([]);
  const [run] = runs;
  const shown = [
    agentPrompt(run, run.messages),
    userPrompt(run, run.messages),
    writeChat(run).messages,
  ];
  expect(JSON.stringify(shown)).not.toMatch(/Advise|Refuse/);
});

test('traces with no content say what to turn on', async () => {
  const { damage } = await read([span(1, { 'gen_ai.request.model': 'm' })]);
  expect(damage[0].message).toContain('content capture');
});

test("a guardrail's request between a call and its result changes neither", async () => {
  const call = calls(['a', 'get_hire']);
  const start = [
    chatSpan(1, [ask], [call]),
    chatSpan(2, [says('user', 'Safe?')], [says('assistant', 'Safe.')]),
  ];
  for (const end of [
    toolSpan(3, 'get_hire', 'Out'),
    chatSpan(3, [ask, call, answers('a', 'Out')], []),
  ])
    expect(workOf((await read([...start, end])).runs[0])).toEqual(['get_hire: Out']);
});

test("a tool's span runs the call of its own name, not one that its name holds", async () => {
  const { runs } = await read([
    chatSpan(1, [ask], [calls(['', 'get_hire'], ['', 'get_hire_items'])]),
    toolSpan(2, 'get_hire_items', 'Helmet'),
    toolSpan(3, 'get_hire', 'Out'),
  ]);
  expect(workOf(runs[0])).toEqual(['get_hire: Out', 'get_hire_items: Helmet']);
});

test('requests that hold only what is new keep every turn', async () => {
  const { runs } = await read([
    chatSpan(1, [ask], [says('assistant', 'Shall I look?')]),
    chatSpan(2, [says('user', 'Yes.')], [says('assistant', 'Sure?')]),
    chatSpan(3, [says('user', 'Yes.')], [calls(['a', 'get_hire'])]),
    chatSpan(4, [answers('a', 'Wait')], [calls(['b', 'get_hire'])]),
    chatSpan(5, [answers('b', 'Out')], []),
  ]);
  expect(speechOf(runs[0]).slice(1)).toEqual(['Shall I look?', 'Yes.', 'Sure?', 'Yes.']);
  expect(workOf(runs[0])).toEqual(['get_hire: Wait', 'get_hire: Out']);
});

test('a reply that no model wrote is taken from the history, and a reworded one is not', async () => {
  const history = [
    ask,
    says('assistant', 'Agent: Which?'),
    says('user', 'H-1'),
    says('assistant', 'The fee is $5.'),
    says('user', 'Fine.'),
  ];
  const { runs } = await read([
    chatSpan(1, [ask], [says('assistant', 'Which?')]),
    chatSpan(2, history, []),
  ]);
  expect(speechOf(runs[0]).slice(1)).toEqual(['Which?', 'H-1', 'The fee is $5.', 'Fine.']);
});

test("Vercel's text beside a call is kept", async () => {
  const { runs } = await read([
    span(1, {
      'gen_ai.request.model': 'm',
      'ai.response.text': 'That costs $5.',
      'ai.response.toolCalls': JSON.stringify([{ toolCallId: 'a', toolName: 'book', input: '{}' }]),
    }),
  ]);
  expect(runs[0].messages).toMatchObject([{ text: 'That costs $5.', calls: [{ name: 'book' }] }]);
});
