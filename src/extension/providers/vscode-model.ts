import * as vscode from 'vscode';
import {
  estimateUsage,
  faultInText,
  ModelError,
  toolNamed,
  wireName,
  withCleanCalls,
} from '../../api';
import type { ChatAnswer, ChatMessage, ChatModel, ChatRequest } from '../../models/chat-model';
import type { ModelFault } from '../../models/model-error';
import type { CallDraft } from '../../transcript/conversation';
import { messageOf } from '../../transcript/text';

/** Maps the error's code, or the name that Copilot gives it, to a fault. */
const FAULTS: Record<string, ModelFault> = {
  NoPermissions: 'permission',
  Blocked: 'rate-limit',
  NotFound: 'not-found',
  ChatQuotaExceeded: 'credit',
  ChatRateLimited: 'rate-limit',
};

function faultOf(error: unknown): ModelFault {
  const code = error instanceof vscode.LanguageModelError ? error.code : '';
  const name = error instanceof Error ? error.name : '';
  return FAULTS[name] ?? FAULTS[code] ?? faultInText(messageOf(error)) ?? 'failure';
}

function caveatOn(model: string, { reasoningEffort }: ChatRequest): string {
  const effort =
    reasoningEffort === undefined ? '' : " The log's reasoning effort could not be set.";
  return `${model} ran through VS Code, whose provider may put its own instructions first. Copilot's ask for short answers.${effort}`;
}

/** VS Code's API has no system role, so instructions are sent as a user message. */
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
      new vscode.LanguageModelToolCallPart(id, name, JSON.parse(argumentsText) as object),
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
      // A cancelled stream may end without an error, and its partial answer must not be used.
      signal.throwIfAborted();
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      throw new ModelError(faultOf(error), this.model.name, messageOf(error));
    } finally {
      signal.removeEventListener('abort', cancel);
      cancellation.dispose();
    }
  }

  private async stream(request: ChatRequest, token: vscode.CancellationToken): Promise<ChatAnswer> {
    const { messages, tools = [], mustCallTool, temperature } = request;
    const options = {
      justification:
        'Untold needs a model to review the conversations in your log, and to continue them in a reroll.',
      toolMode: vscode.LanguageModelChatToolMode[mustCallTool ? 'Required' : 'Auto'],
      modelOptions: temperature === undefined ? {} : { temperature },
      tools: tools.map(({ name, description = name, parameters }) => ({
        name: wireName(name),
        description,
        inputSchema: parameters,
      })),
    };
    const response = await this.model.sendRequest(
      withCleanCalls(messages).map(toVsCode),
      options,
      token,
    );
    let text = '';
    const calls: CallDraft[] = [];
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelTextPart) text += part.value;
      if (part instanceof vscode.LanguageModelToolCallPart) {
        calls.push({
          id: part.callId,
          name: toolNamed(part.name, tools),
          argumentsText: JSON.stringify(part.input),
        });
      }
    }
    const usage = estimateUsage(request, [text, calls]);
    const caveat = caveatOn(this.name, request);
    return { text, calls, reasoning: undefined, isTruncated: false, caveat, usage };
  }
}
