import { expect, test, vi } from 'vitest';
import { confirmOwnAgent, ownAgentOf } from '../../src/extension/rerolls/own-agent';

const vscode = vi.hoisted(() => ({
  workspace: { isTrusted: true, workspaceFolders: [{ uri: { fsPath: '/project' } }] },
  window: { showWarningMessage: vi.fn() },
  CancellationError: class extends Error {},
}));
vi.mock('vscode', () => vscode);

const settings = (agent: string) => ({ agent, agentVersion: '', agentTimeout: 5 });

test.each(['python agent.py', 'http://localhost:1'])('Restricted Mode refuses %s', (agent) => {
  vscode.workspace.isTrusted = false;
  expect(() => ownAgentOf(settings(agent))).toThrow('Restricted Mode');
  expect(ownAgentOf(settings(''))).toBeUndefined();
});

test('the consent names the folder and no key, and dismissing it cancels the command', async () => {
  vscode.workspace.isTrusted = true;
  const agent = ownAgentOf(settings('python --key sk-secret'));
  await expect(confirmOwnAgent(agent)).rejects.toThrow(vscode.CancellationError);
  const [question, { modal, detail }] = vscode.window.showWarningMessage.mock.calls[0];
  expect([question, modal]).toEqual([expect.stringContaining('tools may be real'), true]);
  expect(detail).toContain('your agent (python) in /project');
  expect(detail).not.toContain('sk-secret');
});
