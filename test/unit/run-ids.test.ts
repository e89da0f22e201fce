import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chatSpan, lines } from '../support/dialects';
import { readLog, saveFile } from '../support/runs';

const messages = [
  { role: 'user', content: 'Where is my bike?' },
  { role: 'assistant', content: 'In the shed.' },
];
const says = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });

async function idsIn(content: string | object): Promise<(string | undefined)[]> {
  const { runs, damage } = await readLog(saveFile(content));
  expect(damage).toEqual([]);
  return runs.map(({ id }) => id);
}

describe('a chat record', () => {
  test.each([
    'id',
    'conversation_id',
    'conversationId',
    'session_id',
    'sessionId',
    'thread_id',
    'threadId',
  ])('goes by its %s, also under metadata', async (key) => {
    const records = [
      { [key]: 'own', messages },
      { metadata: { [key]: 'nested' }, messages },
      { [key]: 7, messages },
      { messages },
    ];
    expect(await idsIn(lines(records))).toEqual(['own', 'nested', '7', undefined]);
  });

  test("goes by its own id, then its request's, then its response's", async () => {
    const request = { messages: messages.slice(0, 1) };
    const response = { id: 'answer', choices: [{ message: messages[1] }] };
    const tagged = { ...request, metadata: { session_id: 'asked' } };
    const records = [
      { metadata: { thread_id: 'own' }, request: tagged, response },
      { request: tagged, response },
      { request, response },
    ];
    expect(await idsIn(lines(records))).toEqual(['own', 'asked', 'answer']);
  });

  test('passes over an id that is blank, or too large a number to keep its digits', async () => {
    const records = [' ', 2 ** 60].map((id) => ({ id, thread_id: 'next', messages }));
    expect(await idsIn(lines(records))).toEqual(['next', 'next']);
  });
});

const spanIn = (attributes: object) => {
  const span = chatSpan(1, [says('user', 'Hello')], [says('assistant', 'Hi')], { trace_id: 't1' });
  return [{ ...span, attributes: { ...span.attributes, ...attributes } }];
};
const observation = {
  id: 'o1',
  traceId: 't1',
  type: 'GENERATION',
  startTime: '2025-01-01T00:00:00Z',
  input: messages.slice(0, 1),
  output: messages[1],
};
const codexItem = { type: 'message', role: 'user', content: 'Hello' };

/** A log of each format, given its id, and the id that stands in where that one cannot be used. */
const LOGS: [format: string, log: (id: unknown) => string | object, fallback?: string][] = [
  ['chat', (id) => [{ id, messages }]],
  ['tau2', (id) => ({ simulations: [{ id, task_id: '3', messages }] })],
  ['Inspect', (uuid) => ({ samples: [{ uuid, id: 3, epoch: 1, target: '', messages }] }), '3'],
  [
    'ATIF',
    (session_id) => ({
      schema_version: 'ATIF-v1.7',
      session_id,
      trajectory_id: 'document',
      agent: {},
      steps: [{ source: 'user', message: 'Hello' }],
    }),
    'document',
  ],
  [
    'Claude Code',
    (sessionId) =>
      lines([
        { type: 'user', sessionId: 'earlier', message: messages[0] },
        { type: 'assistant', sessionId, message: messages[1] },
      ]),
    'earlier',
  ],
  [
    'Codex rollout',
    (id) =>
      lines([
        { type: 'session_meta', payload: { id } },
        { type: 'response_item', payload: codexItem },
      ]),
  ],
  ['early Codex rollout', (id) => lines([{ id }, { record_type: 'state' }, codexItem])],
  [
    'Codex exec',
    (thread_id) =>
      lines([
        { type: 'thread.started', thread_id },
        { type: 'item.completed', item: { id: 'i1', type: 'agent_message', text: 'Hi' } },
      ]),
  ],
  ['OpenTelemetry', (id) => spanIn({ 'gen_ai.conversation.id': id }), 't1'],
  ['Langfuse', (sessionId) => ({ id: 't1', sessionId, observations: [observation] }), 't1'],
];

describe.each(LOGS)('a %s run', (_, log, fallback) => {
  test('goes by its own id', async () => {
    expect(await idsIn(log('run-9'))).toEqual(['run-9']);
  });

  test('is still read when its id is of another type', async () => {
    const unusable = fc.oneof(
      fc.constantFrom(null, true, 0.5, ''),
      fc.array(fc.string()),
      fc.record({ oid: fc.string() }),
    );
    await fc.assert(
      fc.asyncProperty(unusable, async (id) => {
        expect(await idsIn(log(id))).toEqual([fallback]);
      }),
      { numRuns: 10 },
    );
  });
});
