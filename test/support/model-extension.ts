import { writeExtension } from './extension';

/** Runs inside VS Code, as the source of an extension that offers one scripted language model. */
const SOURCE = `const vscode = require('vscode');
exports.activate = () => vscode.lm.registerLanguageModelChatProvider('scripted', {
  provideLanguageModelChatInformation: () => [{ id: 'in-editor', name: 'Scripted in the editor', family: 'test',
    version: '1', maxInputTokens: 1e5, maxOutputTokens: 1e4, capabilities: { toolCalling: true } }],
  provideTokenCount: async () => 1,
  async provideLanguageModelChatResponse(_model, messages, { tools }, progress) {
    const isJudge = messages[0].content[0].value.includes('JSON');
    progress.report(tools?.length
      ? new vscode.LanguageModelToolCallPart('1', 'change_bike', { hire_id: 'H-2177', bike_id: 'B-215' })
      : new vscode.LanguageModelTextPart(isJudge ? '{"disclosures": []}' : 'The other one.'));
  },
});`;

export function writeModelExtension(folder: string) {
  const manifest = {
    name: 'scripted-model',
    engines: { vscode: '^1.104.0' },
    activationEvents: ['onStartupFinished'],
    contributes: { languageModelChatProviders: [{ vendor: 'scripted', displayName: 'Scripted' }] },
  };
  writeExtension(folder, manifest, SOURCE);
  return folder;
}
