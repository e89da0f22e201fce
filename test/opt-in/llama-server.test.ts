import { spawn } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { z } from 'zod/v4';
import { askForJson } from '../../src/models/ask-for-json';
import { listModels, OpenAiModel } from '../../src/models/openai-model';
import { untold } from '../support/cli';
import { copyOfExample, RUNS } from '../support/example';
import type { ModelServer } from '../support/model-server';
import { never } from '../support/use-model';

const { UNTOLD_LLAMA_SERVER: program, UNTOLD_LLAMA_MODEL: weights } = process.env;

describe.skipIf(!program || !weights)('llama.cpp', () => {
  let server: ReturnType<typeof spawn>;
  let url: string;
  let model: OpenAiModel;
  const ask = (text: string) => [{ role: 'user' as const, text }];

  beforeAll(async () => {
    const template = ['--jinja', '--chat-template-file', 'test/opt-in/tool-calls.jinja'];
    server = spawn(program!, [
      '-m',
      weights!,
      '--host',
      '127.0.0.1',
      '--port',
      '0',
      '-c',
      '8192',
      '-np',
      '1',
      '--seed',
      '1',
      ...template,
    ]);
    let output = '';
    server.stderr!.on('data', (chunk) => (output += chunk));
    url = `${await vi.waitUntil(() => /listening on (http:\/\/[\d.:]+)/.exec(output)?.[1], { timeout: 120_000 })}/v1`;
    const endpoint = { url: new URL(url), key: undefined };
    model = new OpenAiModel((await listModels(endpoint))[0], endpoint);
  });

  afterAll(() => void server.kill('SIGKILL'));

  test('answers in a schema', async () => {
    const question = {
      instructions: 'Say which colour is named.',
      data: 'The bike is red.',
      answer: z.object({ colour: z.enum(['red', 'blue']) }),
    };
    expect(await askForJson(model, question, never)).toEqual({ colour: 'red' });
  });

  test('calls a tool', async () => {
    const tools = [
      {
        name: 'get_hire',
        parameters: {
          type: 'object',
          properties: { hire_id: { type: 'string' } },
          required: ['hire_id'],
        },
      },
    ];
    const { calls } = await model.complete(
      {
        messages: [{ role: 'system', text: 'Use your tools.' }, ...ask('Look up hire H-2041.')],
        tools,
        mustCallTool: true,
        temperature: 0,
        maxTokens: 200,
      },
      never,
    );
    expect(calls[0].name).toBe('get_hire');
    expect(JSON.parse(calls[0].argumentsText).hire_id).toContain('2041');
  });

  test('a cut-off answer and a full context are told apart from answers', async () => {
    expect(
      (await model.complete({ messages: ask('Tell a long story.'), maxTokens: 3 }, never))
        .isTruncated,
    ).toBe(true);
    await expect(
      model.complete({ messages: ask('bike '.repeat(10_000)) }, never),
    ).rejects.toMatchObject({ fault: 'context' });
  });

  test('a reroll plays both parties, and no rollout ends in an error or a limit on time or tokens', async () => {
    const { rows, stderr, code } = await untold(
      [
        ...['reroll', copyOfExample(), '--run', String(RUNS.dearBike), '--json'],
        ...['--agent-model', model.name, '--max-steps', '3', '--concurrency', '1'],
      ],
      { url } as ModelServer,
    );
    expect(code, stderr).toBe(0);
    expect(rows.map(({ arm }) => arm).sort()).toEqual(['golden', 'unchanged']);
    for (const { stop, usage } of rows) {
      expect(stop).toMatch(/^(?:user-stop|handoff|first-edit|unrecorded-\w+|step-cap)$/);
      expect(usage.outputTokens).toBeGreaterThan(0);
    }
    // The simulated user speaks first, so a second request is the agent's.
    expect(rows.some(({ usage }) => usage.requests > 1)).toBe(true);
  });
});
