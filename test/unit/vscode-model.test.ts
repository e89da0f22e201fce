import { expect, test, vi } from 'vitest';
import { LanguageModelError, type LanguageModelChat } from 'vscode';
import { VsCodeModel } from '../../src/extension/providers/vscode-model';
import { never } from '../support/use-model';

vi.mock('vscode', () => ({
  CancellationTokenSource: class {
    dispose = vi.fn();
  },
  LanguageModelChatToolMode: {},
  LanguageModelError: class extends Error {
    code = 'Unknown';
  },
}));

test.each([
  [Object.assign(new LanguageModelError('Own words'), { name: 'ChatQuotaExceeded' }), 'credit'],
  [Object.assign(new Error('Own words'), { name: 'ChatRateLimited' }), 'rate-limit'],
  [Object.assign(new LanguageModelError('Own words'), { code: 'NoPermissions' }), 'permission'],
  [new Error('Own words: the message exceeds token limit'), 'context'],
  [new Error('Own words'), 'failure'],
])("an error of VS Code's models is told by its kind: %#", async (error, fault) => {
  const chat = { id: 'scripted', name: 'Scripted', sendRequest: () => Promise.reject(error) };
  const model = new VsCodeModel(chat as unknown as LanguageModelChat);
  await expect(model.complete({ messages: [] }, never)).rejects.toMatchObject({
    fault,
    message: expect.stringContaining('Own words'),
  });
});

test("an answer says that the provider adds instructions, and that the log's effort was not set", async () => {
  const chat = { id: 'scripted', sendRequest: () => Promise.resolve({ stream: [] }) };
  const model = new VsCodeModel(chat as unknown as LanguageModelChat);
  const { caveat } = await model.complete({ messages: [], reasoningEffort: 'high' }, never);
  expect(caveat).toMatch(/its own instructions first.*reasoning effort could not be set/);
});
