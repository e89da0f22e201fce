// One made-up conversation, as each format writes it.

export const POLICY = 'Help with hires.';
export const ASK = 'Cancel H-1 🚲';
export const THOUGHT = 'Try it.';
export const REPLY = 'Too late — sorry.';
export const NAME = 'cancel_hire';
export const VALUES = { hire_id: 'H-1' };
export const RESULT = 'Too late';

const args = JSON.stringify(VALUES);
const parameters = { type: 'object' };
export const lines = (records: object[]) => records.map((each) => JSON.stringify(each)).join('\n');

const blocks = [
  { role: 'user', content: ASK },
  {
    role: 'assistant',
    content: [
      { type: 'thinking', thinking: THOUGHT },
      { type: 'tool_use', id: 'c', name: NAME, input: VALUES },
    ],
  },
  {
    role: 'user',
    content: [
      {
        type: 'tool_result',
        tool_use_id: 'c',
        is_error: true,
        content: [{ type: 'text', text: RESULT }],
      },
    ],
  },
  { role: 'assistant', content: [{ type: 'text', text: REPLY }] },
];

const items = [
  { role: 'user', content: [{ type: 'input_text', text: ASK }] },
  { type: 'reasoning', summary: [{ type: 'summary_text', text: THOUGHT }], content: null },
  { type: 'function_call', id: 'other', call_id: 'c', name: NAME, arguments: args },
  { type: 'function_call_output', call_id: 'c', output: RESULT },
  { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: REPLY }] },
];

const parts = [
  { role: 'user', parts: [{ type: 'text', content: ASK }] },
  {
    role: 'assistant',
    parts: [
      { type: 'reasoning', content: THOUGHT },
      { type: 'tool_call', id: 'c', name: NAME, arguments: VALUES },
    ],
  },
  { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c', response: RESULT }] },
  { role: 'assistant', parts: [{ type: 'text', content: REPLY }] },
];

export const inspectSample = (id: number | string = 7, value: unknown = 'I') => ({
  id,
  epoch: 1,
  target: '',
  messages: [
    { role: 'system', content: POLICY },
    { role: 'user', content: 'attachment://a1' },
    {
      role: 'assistant',
      content: [{ type: 'reasoning', reasoning: 'cipher', summary: THOUGHT, redacted: true }],
      tool_calls: [{ id: 'c', function: NAME, arguments: VALUES }],
    },
    { role: 'tool', content: '', tool_call_id: 'c', error: { type: 'unknown', message: RESULT } },
    { role: 'assistant', content: REPLY },
  ],
  scores: { match: { value } },
  events: [{ event: 'model', tools: [{ name: NAME, parameters }] }],
  attachments: { a1: ASK },
});
export const inspectHeader = { status: 'success', eval: { task: 'hires', model: 'm' } };

export const span = (id: number, attributes: object, extra = {}) => ({
  trace_id: 't',
  span_id: `s${id}`,
  start_time: 1.7e18 + id * 1e9,
  end_time: 1.7e18 + id * 1e9 + 5e8,
  attributes,
  ...extra,
});
const failed = { status: { code: 'ERROR' } };

export const chatSpan = (id: number, input: object[], output: object[], extra = {}) =>
  span(
    id,
    {
      'gen_ai.operation.name': 'chat',
      'gen_ai.system_instructions': JSON.stringify([{ type: 'text', content: POLICY }]),
      'gen_ai.tool.definitions': JSON.stringify([{ type: 'function', name: NAME, parameters }]),
      'gen_ai.input.messages': JSON.stringify(input),
      'gen_ai.output.messages': JSON.stringify(output),
    },
    extra,
  );

// Children come before parents, and noise among them.
export const genAiSpans = [
  chatSpan(3, parts.slice(0, 3), parts.slice(3)),
  span(2, { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': NAME }, failed),
  span(9, { 'http.method': 'GET' }, { trace_id: 'noise' }),
  chatSpan(1, parts.slice(0, 1), parts.slice(1, 2)),
];

const keyed = (attributes: object, wrap: (value: unknown) => unknown) =>
  Object.entries(attributes).map(([key, value]) => ({ key, value: wrap(value) }));

const otlp = (spans: typeof genAiSpans) => ({
  resourceSpans: [
    {
      scopeSpans: [
        {
          spans: spans.map(({ trace_id, span_id, start_time, end_time, attributes, ...rest }) => ({
            ...rest,
            traceId: trace_id,
            spanId: span_id,
            startTimeUnixNano: BigInt(start_time).toString(),
            endTimeUnixNano: BigInt(end_time).toString(),
            attributes: keyed(attributes, (stringValue) => ({ stringValue })),
          })),
        },
      ],
    },
  ],
});

const opening = {
  'openinference.span.kind': 'LLM',
  'llm.tools.0.tool.json_schema': JSON.stringify({ function: { name: NAME, parameters } }),
  'llm.input_messages.0.message.role': 'system',
  'llm.input_messages.0.message.content': POLICY,
  'llm.input_messages.1.message.role': 'user',
  'llm.input_messages.1.message.contents.0.message_content.type': 'text',
  'llm.input_messages.1.message.contents.0.message_content.text': ASK,
  'llm.output_messages.0.message.role': 'assistant',
};

const openInferenceSpans = [
  span(1, {
    ...opening,
    'llm.output_messages.0.message.contents.0.message_content.type': 'reasoning',
    'llm.output_messages.0.message.contents.0.message_content.text': THOUGHT,
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.name': NAME,
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments': args,
  }),
  span(2, { 'openinference.span.kind': 'TOOL', 'tool.name': NAME, 'output.value': RESULT }, failed),
  span(3, { ...opening, 'llm.output_messages.0.message.content': REPLY }),
];

const observation = (
  second: number,
  type: string,
  input: unknown,
  output: unknown,
  extra = {},
) => ({
  id: `o${second}`,
  traceId: 't',
  type,
  startTime: `2026-01-01T00:00:0${second}.000Z`,
  input: JSON.stringify(input),
  output,
  ...extra,
});
const request = (count: number) => ({
  system: POLICY,
  tools: [{ name: NAME, input_schema: parameters }],
  messages: blocks.slice(0, count),
});

const sessionLine = (uuid: string, message: { role: string }, extra = {}) => ({
  type: message.role,
  uuid,
  sessionId: 's',
  message,
  ...extra,
});

/** The format's name, the file, and what it says beyond the conversation itself. */
export const SAMPLES: [string, string | object, object][] = [
  ['anthropic', request(4), { policy: POLICY, tools: [{ name: NAME, parameters }] }],
  ['anthropic', lines(blocks), {}],
  [
    'openai-responses',
    {
      responses_create_params: {
        instructions: POLICY,
        input: items.slice(0, 1),
        tools: [{ type: 'function', name: NAME, parameters }, { type: 'web_search' }],
      },
      response: { output: items.slice(1) },
      reward: 0,
      _ng_task_index: 7,
      _ng_rollout_index: 2,
    },
    { policy: POLICY, task: '7', trial: 2, outcome: 'failed', tools: [{ name: NAME }] },
  ],
  ['openai-responses', items, {}],
  [
    'openai-chat',
    {
      messages: [
        blocks[0],
        {
          role: 'assistant',
          reasoning_content: THOUGHT,
          function_call: { name: NAME, arguments: args },
        },
        { role: 'function', name: NAME, content: RESULT },
        blocks[3],
      ],
    },
    {},
  ],
  [
    'inspect',
    { ...inspectHeader, samples: [inspectSample()] },
    {
      policy: POLICY,
      task: '7',
      trial: 1,
      outcome: 'failed',
      tools: [{ name: NAME }],
      agent: { model: 'm' },
    },
  ],
  ['otel-genai', genAiSpans, { policy: POLICY, tools: [{ name: NAME }] }],
  ['otel-genai', otlp(genAiSpans), { policy: POLICY }],
  ['otel-genai', lines(genAiSpans.map((each) => otlp([each]))), { policy: POLICY }],
  ['openinference', otlp(openInferenceSpans), { policy: POLICY, tools: [{ name: NAME }] }],
  [
    'langfuse',
    {
      trace: {
        id: 't',
        scores: [
          { name: 'toxicity', value: 1 },
          { name: 'success', value: 0 },
        ],
      },
      observations: [
        observation(3, 'GENERATION', request(3), blocks[3]),
        observation(2, 'TOOL', VALUES, RESULT, { name: NAME, level: 'ERROR' }),
        observation(1, 'GENERATION', request(1), blocks[1]),
      ],
    },
    { policy: POLICY, outcome: 'failed', tools: [{ name: NAME }] },
  ],
  [
    'atif',
    {
      schema_version: 'ATIF-v1.6',
      agent: { tool_definitions: [{ function: { name: NAME, parameters } }] },
      steps: [
        { source: 'user', message: ASK },
        {
          source: 'agent',
          message: '',
          reasoning_content: THOUGHT,
          tool_calls: [{ tool_call_id: 'c', function_name: NAME, arguments: VALUES }],
          observation: { results: [{ content: RESULT }] },
        },
        { source: 'agent', message: [{ type: 'text', text: REPLY }] },
      ],
    },
    { tools: [{ name: NAME }] },
  ],
  [
    'claude-code',
    lines([
      { type: 'file-history-snapshot', messageId: 'a' },
      sessionLine('0', { role: 'user', content: 'Caveat' } as never, { isMeta: true }),
      sessionLine('1', blocks[0]),
      ...[0, 1].map((part) =>
        sessionLine(`2${part}`, {
          ...blocks[1],
          id: 'm',
          content: [blocks[1].content[part]],
        } as never),
      ),
      sessionLine('3', blocks[2]),
      sessionLine('4', { role: 'assistant', content: 'From a sub-agent' } as never, {
        isSidechain: true,
      }),
      sessionLine('5', blocks[3]),
    ]),
    {},
  ],
  [
    'codex',
    lines([
      { type: 'session_meta', payload: { instructions: POLICY } },
      { type: 'response_item', payload: { role: 'user', content: '<environment_context>…' } },
      { type: 'event_msg', payload: { type: 'user_message', message: ASK } },
      ...items.map((payload) => ({ type: 'response_item', payload })),
    ]),
    { policy: POLICY },
  ],
];
