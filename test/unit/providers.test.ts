import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Budget } from '../../src/models/budget';
import type { ChatMessage, ChatModel, ChatRequest } from '../../src/models/chat-model';
import { OpenAiModel } from '../../src/models/openai-model';
import { withCleanCalls } from '../../src/models/openai-wire';
import { calls, fails, says, type Answer, type WireRequest } from '../support/model-server';
import { never, useModel } from '../support/use-model';

// Each server here enforces one provider's rule.

const ask = (text: string): ChatMessage => ({ role: 'user', text });
const hello: ChatRequest = { messages: [ask('Hello')] };
const tools = [{ name: 'get_hire' }];

function called(id: string, argumentsText = '{}', result = 'Found'): ChatMessage[] {
  return [
    { role: 'assistant', text: '', calls: [{ id, name: 'get_hire', argumentsText }] },
    { role: 'tool', text: result, callId: id },
  ];
}

function callsIn({ messages }: WireRequest) {
  return messages.flatMap((message) => message.tool_calls ?? []) as {
    id: string;
    function: { arguments: string };
    extra_content?: { google: { thought_signature: string } };
  }[];
}

function withBody(answer: Answer, fields: object): Answer {
  return { ...answer, body: { ...(answer.body as object), ...fields } };
}

/** Lets the model call a tool, and asks again with the result. */
async function callAndAnswer(model: ChatModel, start: ChatMessage[], more = {}) {
  const first = await model.complete({ messages: start, tools, ...more }, never);
  const [call] = first.calls;
  const messages: ChatMessage[] = [
    ...start,
    { role: 'assistant', text: '', calls: [{ ...call, id: call.id! }], raw: first.raw },
    { role: 'tool', text: 'Found', callId: call.id! },
  ];
  return model.complete({ messages, tools, ...more }, never);
}

describe('calls from a log', () => {
  test.each([
    [
      'Mistral takes ids of nine letters or digits',
      (sent) => callsIn(sent).every(({ id }) => /^[a-z\d]{9}$/i.test(id)),
    ],
    [
      'Anthropic takes each id once',
      (sent) => new Set(callsIn(sent).map(({ id }) => id)).size === 3,
    ],
    [
      'Ollama takes only JSON objects as arguments',
      (sent) => callsIn(sent).every((call) => /^\{(?:".*)?\}$/.test(call.function.arguments)),
    ],
  ])('%s', async (_, isValid) => {
    const { model } = await useModel((sent) =>
      isValid(sent) ? says('Fine') : fails(400, 'Invalid call'),
    );
    const messages = [
      ask('Hello'),
      ...called('call_1', '*** Patch'),
      ...called('call_1', "{'id': 1}"),
      ...called('call_2', ''),
    ];
    expect((await model.complete({ messages, tools }, never)).text).toBe('Fine');
  });

  test('ids become unique, and each result stays with its call', () => {
    const turn = fc.record({
      ids: fc.array(fc.constantFrom('', 'a', 'call00000', 'call00001'), {
        minLength: 1,
        maxLength: 3,
      }),
      isModels: fc.boolean(),
    });
    fc.assert(
      fc.property(fc.array(turn), (turns) => {
        const cleaned = withCleanCalls(
          turns.flatMap(({ ids, isModels }): ChatMessage[] => [
            {
              role: 'assistant',
              text: '',
              calls: ids.map((id) => ({ id, name: 'get_hire', argumentsText: '{}' })),
              raw: isModels ? { api: 'chat', message: {} } : undefined,
            },
            ...ids.map((callId) => ({ role: 'tool' as const, text: '', callId })),
          ]),
        );
        const ids = cleaned.flatMap((each) =>
          'calls' in each ? each.calls.map(({ id }) => id) : [],
        );
        expect(new Set(ids).size).toBe(ids.length);
        expect(cleaned.flatMap((each) => ('callId' in each ? [each.callId] : []))).toEqual(ids);
      }),
    );
  });
});

describe('reasoning models', () => {
  test("Gemini gets its signature back, and the documented stand-in for the log's call", async () => {
    const signaturesIn = (sent) =>
      callsIn(sent).map((call) => call.extra_content?.google.thought_signature);
    const call = {
      id: 'g-1',
      function: { name: 'get_hire', arguments: '{}' },
      extra_content: { google: { thought_signature: 'c2ln' } },
    };
    const { model, server } = await useModel((sent) =>
      signaturesIn(sent).includes(undefined)
        ? {
            status: 400,
            body: [{ error: { code: 400, message: 'A call lacks a thought_signature.' } }],
          }
        : says('', { tool_calls: [call] }),
    );
    await callAndAnswer(model, [ask('Hello'), ...called('logged')]);
    expect(signaturesIn(server.requests.at(-1))).toEqual([
      'skip_thought_signature_validator',
      'c2ln',
    ]);
  });

  test("DeepSeek gets its reasoning back, and a blank for the log's call", async () => {
    const reasoningIn = (sent) =>
      sent.messages.filter((each) => each.tool_calls).map((each) => each.reasoning_content);
    const call = { id: 'd-1', function: { name: 'get_hire', arguments: '{}' } };
    const { model, server } = await useModel((sent) =>
      reasoningIn(sent).every(Boolean)
        ? says('', { reasoning_content: 'Look it up.', tool_calls: [call] })
        : fails(400, 'The `reasoning_content` must be passed back.'),
    );
    await callAndAnswer(model, [ask('Hello'), ...called('logged')]);
    expect(reasoningIn(server.requests.at(-1))).toEqual([' ', 'Look it up.']);
  });

  test('a server that refuses its own extra fields is not sent them', async () => {
    const call = { id: '1', function: { name: 'get_hire', arguments: '{}' } };
    const { model } = await useModel(({ messages }) =>
      messages.some((each) => 'reasoning' in each)
        ? fails(400, "'messages.1': property 'reasoning' is unsupported")
        : says('Fine', { reasoning: 'Hm.', tool_calls: [call] }),
    );
    expect((await callAndAnswer(model, [ask('Hello')])).text).toBe('Fine');
  });

  test('a model that takes tools only on the Responses API is asked there, with its reasoning', async () => {
    const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
    const call = {
      type: 'function_call',
      id: 'fc_1',
      call_id: 'c_1',
      name: 'get_hire',
      arguments: '{}',
    };
    const reply = { type: 'message', content: [{ type: 'output_text', text: 'Done' }] };
    const { model, server } = await useModel((sent) => {
      if (sent.messages) return fails(400, 'To use function tools, use /v1/responses.');
      const output = (sent.input as []).length > 1 ? [reply] : [reasoning, call];
      return {
        body: { status: 'completed', output, usage: { input_tokens: 20, output_tokens: 7 } },
      };
    });
    expect(await callAndAnswer(model, [ask('Hello')], { reasoningEffort: 'high' })).toMatchObject({
      text: 'Done',
      usage: { inputTokens: 20, outputTokens: 7 },
    });
    expect(server.paths).toEqual(['/v1/chat/completions', '/v1/responses', '/v1/responses']);
    expect(server.requests[2]).toMatchObject({
      store: false,
      reasoning: { effort: 'high' },
      tools: [{ name: 'get_hire', strict: false }],
      input: [
        { content: 'Hello' },
        reasoning,
        call,
        { type: 'function_call_output', call_id: 'c_1' },
      ],
    });

    const ending = (body: object) => {
      server.script = () => ({ body: { output: [reply], ...body } });
      return model.complete(hello, never);
    };
    expect(
      await ending({ status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }),
    ).toMatchObject({ isTruncated: true });
    await expect(ending({ status: 'cancelled' })).rejects.toMatchObject({ fault: 'failure' });
  });

  test("Mistral's list of parts is read as text and reasoning", async () => {
    const content = [
      { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
      { type: 'text', text: 'Hi' },
    ];
    const { model } = await useModel([says('', { content })]);
    expect(await model.complete(hello, never)).toMatchObject({ text: 'Hi', reasoning: 'Hm.' });
  });

  test.each([
    ['xAI, on top of the answer', { completion_tokens: 40, total_tokens: 170 }],
    ['OpenAI, within the answer', { completion_tokens: 70, total_tokens: 170 }],
  ])('reasoning tokens are counted once: %s', async (_, counts) => {
    const usage = {
      prompt_tokens: 100,
      completion_tokens_details: { reasoning_tokens: 30 },
      ...counts,
    };
    const { model } = await useModel([withBody(says('Hi'), { usage })]);
    expect((await model.complete(hello, never)).usage.outputTokens).toBe(70);
  });

  test('an effort that the model refuses is named', async () => {
    const { model } = await useModel((sent) =>
      sent.reasoning_effort
        ? fails(400, 'This model has no parameter reasoningEffort.')
        : says('Hi'),
    );
    const { caveat } = await model.complete({ ...hello, reasoningEffort: 'low' }, never);
    expect(caveat).toBe('scripted refused the reasoning effort, and ran at its default.');
  });
});

test.each([
  ['xai/grok-4', 'grok-4', 404, ['xai/grok-4', 'grok-4', 'grok-4']],
  ['openai/gpt-4o', 'gpt-4o', 400, ['openai/gpt-4o', 'gpt-4o', 'gpt-4o']],
  ['Qwen/Qwen3-8B', 'Qwen/Qwen3-8B', 404, ['Qwen/Qwen3-8B', 'Qwen/Qwen3-8B']],
])('%s reaches an endpoint that knows it as %s', async (name, known, status, tried) => {
  const { server } = await useModel((sent) =>
    sent.model === known ? says('Hi') : fails(status, 'invalid model ID'),
  );
  const model = new OpenAiModel(name, { url: new URL(server.url), key: undefined });
  await model.complete(hello, never);
  await model.complete(hello, never);
  expect(server.requests.map((sent) => sent.model)).toEqual(tried);
});

describe('errors', () => {
  test.each([
    'maximum context length is 8192 tokens (900 in the messages, 16000 in the completion)',
    'maximum context length is 8192 tokens. However, you requested 16000 output tokens',
    "'max_tokens' or 'max_completion_tokens' is too large",
    'max_tokens=16000 cannot be greater than max_model_len=8192',
  ])('vLLM is left to set the limit after "%s"', async (message) => {
    const { model, server } = await useModel((sent) =>
      sent.max_tokens ? { status: 400, body: { object: 'error', message } } : says('Hi'),
    );
    await model.complete({ ...hello, maxTokens: 16_000 }, never);
    expect(Object.keys(server.requests[1])).toEqual(['model', 'messages']);
  });

  test('an oversized request does not take the limit from the next', async () => {
    const tooLong = fails(
      400,
      'maximum context length is 8192 tokens (9000 in the messages, 500 in the completion)',
    );
    const { model, server } = await useModel([tooLong, tooLong, says('Hi')]);
    const request = { ...hello, maxTokens: 500 };
    await expect(model.complete(request, never)).rejects.toMatchObject({ fault: 'context' });
    await model.complete(request, never);
    expect(server.requests[2].max_tokens).toBe(500);
  });

  const upstream = {
    message: 'Provider returned error',
    metadata: { raw: '{"error":{"message":"Own words"}}' },
  };
  test.each([
    ['a list', { status: 400, body: [{ error: { message: 'Own words' } }] }, 'failure', false],
    [
      'no error key',
      { status: 400, body: { object: 'error', message: 'Own words' } },
      'failure',
      false,
    ],
    [
      'a validation report',
      { status: 422, body: { detail: [{ msg: 'Own words' }] } },
      'failure',
      false,
    ],
    ["a gateway's wrapping", { status: 400, body: { error: upstream } }, 'failure', false],
    ['status 200', { body: { error: { code: 400, message: 'Own words' } } }, 'failure', false],
    [
      'a broken answer',
      {
        body: {
          choices: [
            {
              finish_reason: 'error',
              error: { message: 'Own words' },
              message: { content: 'Half' },
            },
          ],
        },
      },
      'failure',
      false,
    ],
    ['no credit', fails(402, 'Own words'), 'credit', true],
    [
      'no quota',
      { status: 429, body: { error: { code: 'insufficient_quota', message: 'Own words' } } },
      'credit',
      true,
    ],
    ['moderation', fails(403, 'Own words: the input was flagged'), 'refusal', false],
    ['a request over the rate limit', fails(429, 'Request too large. Own words'), 'context', false],
    ['a body over the size limit', fails(413, 'Own words'), 'context', false],
  ])("%s gives the provider's words, and is not sent again", async (_, answer, fault, stopsAll) => {
    const { model, server } = await useModel([answer]);
    await expect(model.complete(hello, never)).rejects.toMatchObject({
      message: expect.stringContaining('Own words'),
      fault,
      stopsAll,
    });
    expect(server.requests).toHaveLength(1);
  });

  test.each(['error', 'abort', 'insufficient_system_resource'])(
    'text that ends in "%s" is no answer',
    async (ending) => {
      const { model } = await useModel([says('Half', {}, ending)]);
      await expect(model.complete(hello, never)).rejects.toMatchObject({ fault: 'failure' });
    },
  );

  test("a gateway's passing error under status 200 is waited out", async () => {
    const { model } = await useModel([
      { ...fails(502, 'Down'), status: 200 },
      calls('get_hire', {}),
    ]);
    expect((await model.complete(hello, never)).calls).toHaveLength(1);
  });
});

describe('a prompt that does not fit', () => {
  const WINDOW = 4096;
  const words = (count: number) => 'bike '.repeat(count).trim();
  const conversation = (tokens: number): ChatRequest => ({
    messages: [
      { role: 'system', text: words(1500) },
      ask(words(tokens - 3000)),
      ...called('1', '{}', words(1500)),
    ],
  });

  /** Drops the oldest turns until the rest fits, as Ollama does. A word is a token. */
  const cutting =
    (fields: object) =>
    ({ messages }: WireRequest) => {
      const sizes = messages.map(({ content }) => content?.split(' ').length ?? 0);
      const total = () => sizes.reduce((a, b) => a + b);
      while (total() > WINDOW && sizes.length > 2) sizes.splice(1, 1);
      const usage = { prompt_tokens: Math.min(total(), WINDOW), completion_tokens: 1 };
      return withBody(says('Hi'), { usage, ...fields });
    };

  test('is a context fault on any server whose count shows it', async () => {
    const { model, server } = await useModel(cutting({}));
    await expect(model.complete(conversation(6000), never)).rejects.toMatchObject({
      fault: 'context',
      stopsAll: false,
    });
    expect((await model.complete(conversation(4000), never)).text).toBe('Hi');
    expect(server.requests).toHaveLength(2);
  });

  test('still counts as spent', async () => {
    const [{ model }, budget] = [await useModel(cutting({})), new Budget({})];
    await expect(budget.metered(model).complete(conversation(6000), never)).rejects.toThrow('cut');
    expect(budget.usage).toEqual({ requests: 1, inputTokens: 3000, outputTokens: 1 });
  });

  test('is found on Ollama however little was cut', async () => {
    const { model } = await useModel(cutting({ system_fingerprint: 'fp_ollama' }));
    const barely = [ask(words(10)), ...called('1', '{}', words(WINDOW - 5))];
    for (const messages of [barely, [ask(words(WINDOW + 1))]])
      await expect(model.complete({ messages }, never)).rejects.toThrow('cut the prompt');
    expect((await model.complete(conversation(4000), never)).usage.requests).toBe(2);
  });

  test.each([
    ['a cache that is counted apart', { prompt_tokens: 1500, cache_read_input_tokens: 4500 }],
    [
      "a cache in OpenAI's field",
      { prompt_tokens: 1500, prompt_tokens_details: { cached_tokens: 4500 } },
    ],
    ['a thrifty tokenizer', { prompt_tokens: 5400 }],
    ['a server that does not count', { prompt_tokens: 0 }],
  ])('is not suspected from %s', async (_, counts) => {
    const { model } = await useModel([
      withBody(says('Hi'), { usage: { ...counts, completion_tokens: 1 } }),
    ]);
    expect((await model.complete(conversation(6000), never)).text).toBe('Hi');
  });
});
