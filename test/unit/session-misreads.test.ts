import { describe, expect, test } from 'vitest';
import { callsOf } from '../../src/transcript/run';
import { lines } from '../support/dialects';
import { outlineOf, readOnlyRun } from '../support/outline';

const read = (records: object[]) => readOnlyRun(lines(records));
const rejections = (run) => callsOf(run).map(({ result }) => result?.rejected);

describe('Claude Code', () => {
  const line = (type: string, uuid: string, parentUuid: string | null, content?, id = uuid) => ({
    type,
    uuid,
    parentUuid,
    sessionId: 's',
    message: content && { role: type, content, ...(type === 'assistant' && { id }) },
  });
  const use = (id: string) => [{ type: 'tool_use', id, name: 'Bash', input: {} }];
  const output = (id: string, content = id) => [{ type: 'tool_result', tool_use_id: id, content }];
  const queue = (operation: string, content?: string, reason?: string) => ({
    type: 'queue-operation',
    sessionId: 's',
    operation,
    content,
    reason,
  });
  const opening = [line('user', 'a', null, 'Tidy up.'), line('assistant', 'b', 'a', 'Where?')];
  const OPENING = ['user: Tidy up.', 'assistant: Where?'];

  test('rewound turns are kept apart, whatever lines lie between', async () => {
    const run = await read([
      ...opening,
      line('system', 'timing', 'b'),
      line('user', 'c', 'timing', 'In src.'),
      line('assistant', 'd', 'c', 'Tidied src.'),
      line('user', 'e', 'b', 'In lib.'),
      line('user', 'f', 'b', 'In docs.'),
    ]);
    expect(outlineOf(run).slice(2)).toEqual([
      '(user: In src.)',
      '(assistant: Tidied src.)',
      '(user: In lib.)',
      'user: In docs.',
    ]);
  });

  test('the first turn can be rewound', async () => {
    const run = await read([...opening, line('user', 'c', null, 'Tidy docs.')]);
    expect(outlineOf(run)).toEqual([...OPENING.map((each) => `(${each})`), 'user: Tidy docs.']);
  });

  test('a branch that the user came back to stands', async () => {
    const run = await read([
      ...opening,
      line('user', 'c', 'b', 'In src.'),
      line('user', 'd', 'b', 'In lib.'),
      line('assistant', 'e', 'c', 'Tidied src.'),
    ]);
    expect(outlineOf(run).slice(2)).toEqual([
      'user: In src.',
      '(user: In lib.)',
      'assistant: Tidied src.',
    ]);
  });

  test('parallel calls and compaction abandon nothing', async () => {
    const run = await read([
      opening[0],
      line('assistant', 'b', 'a', use('x'), 'reply'),
      line('assistant', 'c', 'b', use('y'), 'reply'),
      line('user', 'd', 'b', output('x')),
      line('user', 'e', 'c', output('y')),
      line('assistant', 'f', 'd', 'Done.'),
      line('system', 'boundary', null),
      line('user', 'g', 'boundary', 'Thanks.'),
    ]);
    expect(run.messages.filter(({ isOutsideConversation }) => isOutsideConversation)).toEqual([]);
  });

  const attached = { type: 'attachment', attachment: { type: 'queued_command', prompt: 'Stop.' } };
  test.each([
    ['absorbed', [queue('remove', 'Stop.', 'absorbed_mid_turn')], ['user: Stop.']],
    ['removed without its text', [queue('remove')], ['user: Stop.']],
    ['also attached', [queue('remove', 'Stop.'), attached], ['user: Stop.']],
    ['attached before its removal', [attached, queue('remove', 'Stop.')], ['user: Stop.']],
    ['sent as the next turn', [queue('dequeue'), line('user', 'c', 'b', 'Stop.')], ['user: Stop.']],
    ['taken back', [queue('popAll', 'Stop.')], ['(user: Stop.)']],
    ['still waiting', [], ['(user: Stop.)']],
    [
      'typed again later',
      [queue('remove'), line('assistant', 'c', 'b', 'Sure?'), line('user', 'd', 'c', 'Stop.')],
      ['user: Stop.', 'assistant: Sure?', 'user: Stop.'],
    ],
  ])('a queued message that was %s', async (_, rest, expected) => {
    const run = await read([...opening, queue('enqueue', 'Stop.'), ...rest]);
    expect(outlineOf(run)).toEqual([...OPENING, ...expected]);
  });

  test('a declined call failed, even with no flag', async () => {
    const run = await read([
      line('assistant', 'a', null, [...use('x'), ...use('y'), ...use('z')]),
      line('user', 'b', 'a', [
        ...output('x', "The user doesn't want to proceed with this tool use."),
        ...output('y'),
        ...output('z'),
      ]),
      { type: 'result', permission_denials: [{ tool_use_id: 'y' }] },
    ]);
    expect(rejections(run)).toEqual([true, true, false]);
  });

  test('a misspelt line is read and named', async () => {
    const run = await read([opening[0], { ...opening[1], type: 'asistant' }, { type: 'ai-title' }]);
    expect(outlineOf(run)).toEqual(OPENING);
    expect(run.notUnderstood).toEqual(['line type "asistant"']);
  });
});

describe('Codex', () => {
  const item = (payload: object) => ({ type: 'response_item', payload });
  const event = (type: string, fields: object) => ({
    type: 'event_msg',
    payload: { type, ...fields },
  });
  const says = (role: string, content: string) => item({ type: 'message', role, content });
  const ran = (output: string) => [
    item({ type: 'function_call', call_id: 'c', name: 'shell', arguments: '{}' }),
    item({ type: 'function_call_output', call_id: 'c', output }),
  ];
  const exec = (fields: object, type = 'item.completed') => [
    { type: 'thread.started' },
    { type, item: { id: 'i', type: 'command_execution', command: 'make', ...fields } },
  ];

  test.each([
    ['declined', exec({ status: 'declined' }), true],
    ['that exits with 2', exec({ status: 'completed', exit_code: 2 }), true],
    [
      'that prints an error and works',
      exec({ exit_code: 0, aggregated_output: 'Error: old' }),
      false,
    ],
    ['that never ends', exec({ status: 'in_progress' }, 'item.started'), undefined],
    ['that the user rejects', ran('exec command rejected by user'), true],
    ['that the user stops', ran('aborted by user after 2.0s'), true],
    [
      'whose event alone says so',
      [...ran(''), event('exec_command_end', { call_id: 'c', status: 'declined' })],
      true,
    ],
    ['that quotes an exit code', ran('Last night:\nExit code: 1'), false],
    [
      'with its exit code in JSON',
      ran('{"output":"Error: old","metadata":{"exit_code":0}}'),
      false,
    ],
  ])('a command %s', async (_, records, isRejected) => {
    expect(rejections(await read(records))).toEqual([isRejected]);
  });

  test('turns that were rolled back are kept apart', async () => {
    const turn = (text: string) => [says('user', text), says('assistant', 'Yes.')];
    const back = event('thread_rolled_back', { num_turns: 1 });
    const run = await read([...turn('A'), ...turn('B'), ...turn('C'), back, back, ...turn('D')]);
    expect(outlineOf(run).filter((each) => !each.startsWith('('))).toEqual([
      'user: A',
      'assistant: Yes.',
      'user: D',
      'assistant: Yes.',
    ]);
    expect(run.messages).toHaveLength(8);
  });

  test('a message that only an event holds is read, and one that both hold is read once', async () => {
    const typed = (message: string) => event('user_message', { message });
    const run = await read([says('user', 'Build.'), typed('Build.'), typed('Quietly.')]);
    expect(outlineOf(run)).toEqual(['user: Build.', 'user: Quietly.']);
  });

  test('unknown lines and items are named, and are no calls', async () => {
    const run = await read([
      ...exec({ type: 'agent_mesage' }),
      { type: 'respons_item' },
      item({ type: 'mesage' }),
    ]);
    expect(callsOf(run)).toEqual([]);
    expect(run.notUnderstood.toSorted()).toEqual([
      'item type "agent_mesage"',
      'item type "mesage"',
      'line type "respons_item"',
    ]);
  });
});

test('ATIF names a misspelt source, and a sub-agent that it does not read', async () => {
  const observation = { results: [{ subagent_trajectory_ref: [{ trajectory_id: 'helper' }] }] };
  const steps = [
    { source: 'system', message: 'Be brief.' },
    { source: 'usr', message: 'Hello.' },
    { source: 'system', observation },
  ];
  const run = await readOnlyRun({ schema_version: 'ATIF-v1.7', agent: {}, steps });
  expect(outlineOf(run)).toEqual(['system: Be brief.', 'system: Hello.']);
  expect(run.policy).toBe('Be brief.');
  expect(run.notUnderstood).toEqual(['step source "usr"', expect.stringContaining('sub-agent')]);
});
