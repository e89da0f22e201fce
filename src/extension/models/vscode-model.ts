import * as vscode from 'vscode';
import type { ChatAnswer, ChatMessage, ChatModel, ChatRequest } from '../../models/chat-model';
import { estimateTokens } from '../../models/chat-model';
import { ModelError, type ModelFault } from '../../models/model-error';
import type { CallDraft } from '../../transcript/conversation';
import { parseStructure } from '../../transcript/json';
import { messageOf } from '../../transcript/text';

const FAULT_OF_CODE: Record<string, ModelFault> = {
  NoPermissions: 'permission',
  Blocked: 'rate-limit',
  NotFound: 'not-found',
};

/** VS Code's API has no system role, so instructions go as the user's. */
function toVsCode(message: ChatMessage): vscode.LanguageModelChatMessage {
  const text = new vscode.LanguageModelTextPart(message.text);
  if (message.role === 'tool') {
    return vscode.LanguageModelChatMessage.User([
      new vscode.LanguageModelToolResultPart(message.callId, [text]),
    ]);
  }
  if (message.role !== 'assistant') return vscode.LanguageModelChatMessage.User([text]);
  const calls = message.calls.map(
    ({ id, name, argumentsText }) =>
      new vscode.LanguageModelToolCallPart(
        id,
        name,
        (parseStructure(argumentsText) ?? {}) as object,
      ),
  );
  return vscode.LanguageModelChatMessage.Assistant(message.text === '' ? calls : [text, ...calls]);
}

/** One of the language models that VS Code offers, which needs no key of the user's. */
export class VsCodeModel implements ChatModel {
  readonly name: string;

  constructor(private readonly model: vscode.LanguageModelChat) {
    this.name = model.id;
  }

  async complete(request: ChatRequest, signal: AbortSignal): Promise<ChatAnswer> {
    signal.throwIfAborted();
    const cancellation = new vscode.CancellationTokenSource();
    const cancel = (): void => cancellation.cancel();
    signal.addEventListener('abort', cancel);
    try {
      const answer = await this.stream(request, cancellation.token);
      // A cancelled stream may simply end, and half an answer is no answer.
      signal.throwIfAborted();
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      const fault =
        error instanceof vscode.LanguageModelError ? FAULT_OF_CODE[error.code] : undefined;
      throw new ModelError(fault ?? 'failure', this.model.name, messageOf(error));
    } finally {
      signal.removeEventListener('abort', cancel);
      cancellation.dispose();
    }
  }

  private async stream(request: ChatRequest, token: vscode.CancellationToken): Promise<ChatAnswer> {
    const { messages, tools = [], mustCallTool, temperature } = request;
    const options = {
      justification: 'Untold labels and rerolls the runs of the log that you opened.',
      toolMode: vscode.LanguageModelChatToolMode[mustCallTool ? 'Required' : 'Auto'],
      modelOptions: temperature === undefined ? {} : { temperature },
      tools: tools.map(({ name, description = name, parameters }) => ({
        name,
        description,
        inputSchema: parameters,
      })),
    };
    const response = await this.model.sendRequest(messages.map(toVsCode), options, token);
    let text = '';
    const calls: CallDraft[] = [];
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelTextPart) text += part.value;
      if (part instanceof vscode.LanguageModelToolCallPart) {
        calls.push({ id: part.callId, name: part.name, argumentsText: JSON.stringify(part.input) });
      }
    }
    const usage = {
      requests: 1,
      inputTokens: estimateTokens(request),
      outputTokens: estimateTokens([text, calls]),
    };
    return { text, calls, reasoning: undefined, isTruncated: false, usage };
  }
}
