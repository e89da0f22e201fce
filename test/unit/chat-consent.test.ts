import { expect, test, vi } from 'vitest';
import { ChatTools } from '../../src/extension/chat-tools';

const vscode = vi.hoisted(() => ({
  lm: { registerTool: vi.fn() },
  window: { showInformationMessage: vi.fn() },
  CancellationError: class extends Error {},
  Disposable: class {},
  LanguageModelTextPart: class {
    constructor(public value: string) {}
  },
  LanguageModelToolResult: class {
    constructor(public content: unknown[]) {}
  },
}));
vi.mock('vscode', () => vscode);
vi.mock('../../src/extension/settings', () => ({ readSettings: () => ({}) }));
vi.mock('../../src/api', () => ({
  ASSISTANT_TOOLS: [{ name: 'list', call: ({ serving }) => serving.paths().join(' ') }],
  describeAssistantMasking: () => '',
  startLogService: () => ({}),
  ServedLogs: class {
    constructor(
      public service: unknown,
      public serving: unknown,
    ) {}
  },
}));

function startChat(logs: string[]) {
  const dialogs = [];
  vscode.window.showInformationMessage.mockImplementation(
    (_, { detail }) => new Promise((answer) => dialogs.push({ detail, answer })),
  );
  const sessions = { all: () => [{ logs, unreadable: new Map() }], onDidClose: vi.fn() };
  new ChatTools(sessions, '').register();
  const [, tool] = vscode.lm.registerTool.mock.lastCall;
  const token = { onCancellationRequested: () => ({ dispose: vi.fn() }) };
  const call = async () => {
    tool.prepareInvocation();
    return (await tool.invoke({ input: {} }, token)).content[0].value;
  };
  return { dialogs, call };
}

test('overlapping calls share one dialog, and an allowed log is not asked about again', async () => {
  const { dialogs, call } = startChat(['a.json']);
  const calls = Promise.all([call(), call()]);
  dialogs[0].answer('Allow');
  expect([...(await calls), await call()]).toEqual(['a.json', 'a.json', 'a.json']);
  expect(dialogs).toHaveLength(1);
});

test('a dialog allows only the logs that it names', async () => {
  const logs = ['a.json'];
  const { dialogs, call } = startChat(logs);
  const first = call();
  logs.push('b.json');
  const calls = Promise.allSettled([first, call()]);
  dialogs[0].answer('Allow');
  await expect.poll(() => dialogs[1]?.detail).toContain('from b.json will');
  dialogs[1].answer(undefined);
  expect(await calls).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }]);

  const retry = call();
  dialogs[2].answer('Allow');
  expect(await retry).toBe('a.json b.json');
});
