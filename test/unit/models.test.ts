import { expect, onTestFinished, test, vi } from 'vitest';
import { concurrently } from '../../src/models/concurrently';
import { isLoopback } from '../../src/models/endpoint';
import { calls, fails, says } from '../support/model-server';
import { never, useModel } from '../support/use-model';

const request = {
  messages: [{ role: 'user' as const, text: 'Hi' }],
  temperature: 0.2,
  maxTokens: 9,
  answerSchema: {},
};

test.each([
  [fails(401, 'Bad key sk-secret'), 'did not accept the key (401 Bad key [key]). Set a key', true],
  [fails(429, 'Slow down'), 'Wait, lower the concurrency', true],
  [fails(404, 'No such model'), 'Check the model name', true],
  [{ body: { hello: 'world' } }, 'did not answer as an OpenAI-compatible API', true],
  [fails(400, 'This exceeds the context length'), 'longer context', false],
  [says('', { refusal: 'No.' }), 'refused to answer (No.). Try another model.', false],
])('a failure says what to do: %#', async (answer, advice, stopsAll) => {
  const { model } = await useModel([answer], 'sk-secret');
  await expect(model.complete(request, never)).rejects.toMatchObject({
    message: expect.stringContaining(advice),
    stopsAll,
  });
});

test('a server that has stopped is named', async () => {
  const { model, server } = await useModel([]);
  await server.stop();
  await expect(model.complete(request, never)).rejects.toThrow(
    /127\.0\.0\.1:\d+ cannot be reached .* Check that the server is running/,
  );
});

test('a passing 429 is waited out', async () => {
  const { model } = await useModel([fails(429, 'Slow down'), says('Hello')]);
  expect((await model.complete(request, never)).text).toBe('Hello');
});

test('parameters that the model rejects are dropped or renamed, once', async () => {
  const { model, server } = await useModel((sent) => {
    if ('temperature' in sent) return fails(400, "Unsupported value: 'temperature'");
    if ('max_tokens' in sent)
      return fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'");
    return 'response_format' in sent
      ? fails(400, 'response_format is not supported')
      : says('Hello');
  });
  await model.complete(request, never);
  expect((await model.complete(request, never)).caveat).toContain('refused the temperature');
  expect(server.requests).toHaveLength(5);
  expect(server.requests[4]).toEqual({
    model: 'scripted',
    messages: [{ role: 'user', content: 'Hi' }],
    max_completion_tokens: 9,
  });
});

test('a limit on the answer that is too high for the server is left to the server', async () => {
  const { model } = await useModel((sent) =>
    'max_tokens' in sent || 'max_completion_tokens' in sent
      ? fails(400, "'max_tokens' or 'max_completion_tokens' is too large: 9")
      : says('Hello'),
  );
  expect((await model.complete(request, never)).text).toBe('Hello');
});

test("ids and names that OpenAI's API refuses are changed on the wire only", async () => {
  const { model, server } = await useModel([calls('hires_search', {})]);
  const [id, name] = ['x'.repeat(41), 'hires.search'];
  const messages = [
    { role: 'assistant' as const, text: '', calls: [{ id, name, argumentsText: '{}' }] },
    { role: 'tool' as const, text: 'None', callId: id },
  ];
  expect((await model.complete({ messages, tools: [{ name }] }, never)).calls).toMatchObject([
    { name },
  ]);
  expect(JSON.stringify(server.requests)).not.toMatch(/hires\.search|x{41}/);
  const [call, result] = server.requests[0].messages;
  expect(call).toMatchObject({ tool_calls: [{ id: result.tool_call_id }] });
});

test("nothing of the environment's OpenAI account is sent", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['API_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'private');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-team: private');
  const { model, server } = await useModel([says('Hello')]);
  await model.complete(request, never);
  expect(JSON.stringify(server.headers)).not.toContain('private');
});

test('a redirect is not followed', async () => {
  const elsewhere = await useModel([says('Hello')]);
  const { model } = await useModel([
    { status: 307, headers: { location: `${elsewhere.server.url}/chat/completions` }, body: {} },
  ]);
  await expect(model.complete(request, never)).rejects.toThrow('redirect');
  expect(elsewhere.server.requests).toEqual([]);
});

test('only true loopback names count as this machine', () => {
  const hosts = ['localhost', '127.0.0.1', '[::1]', '127.0.0.1.example', 'localhost.example'];
  expect(hosts.map((host) => isLoopback(new URL(`http://${host}`)))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

test('work runs no wider than asked, and a failure starts nothing more', async () => {
  const started: number[] = [];
  const work = concurrently(
    [1, 2, 3, 4, 5],
    { concurrency: 2, signal: never },
    async (item, signal) => {
      started.push(item);
      if (item === 2) throw new Error('Broken');
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
    },
  );
  await expect(work).rejects.toThrow('Broken');
  expect(started).toEqual([1, 2]);
});
