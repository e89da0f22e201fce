import { basename } from 'node:path';
import * as vscode from 'vscode';
import { ASSISTANT_TOOLS, describeAssistantMasking, ServedLogs, startLogService } from '../api';
import type { AssistantTool } from '../api/assistant/tool';
import type { LogService } from '../api/service';
import type { Thread } from '../api/workers/thread';
import { counted, excerpt, printable } from '../transcript/text';
import { answered } from './notify';
import type { Sessions } from './sessions';
import { readSettings } from './settings';

const NO_OPEN_LOG =
  'No log is open in Untold, and only open logs can be read. Ask the user to right-click the log or its folder and choose "Open Log in Untold".';
const LONGEST_LIST = 300;

/** Lets VS Code's chat read the logs that are open in Untold, once the user has agreed. */
export class ChatTools {
  private readonly allowed = new Set<string>();
  /** The consent dialog that is showing. Overlapping calls wait for the same one. */
  private asking: Promise<void> | undefined;
  /**
   * The chat has its own worker, because comparing logs needs one that has the logs of every view.
   */
  private reader: { worker: Thread<LogService>; logs: ServedLogs } | undefined;

  constructor(
    private readonly sessions: Sessions,
    private readonly workerScript: string,
  ) {}

  register(): vscode.Disposable[] {
    const tools = ASSISTANT_TOOLS.map((tool) =>
      vscode.lm.registerTool(`untold_${tool.name}`, {
        prepareInvocation: () => ({ invocationMessage: tool.title }),
        invoke: ({ input }, token) => this.invoke(tool, input, token),
      }),
    );
    const closing = this.sessions.onDidClose(() => {
      if (this.openLogs().length === 0) this.stop();
    });
    return [...tools, closing, new vscode.Disposable(() => this.stop())];
  }

  private openLogs(): string[] {
    const sessions = this.sessions.all();
    return [
      ...new Set(sessions.flatMap(({ logs, unreadable }) => [...logs, ...unreadable.keys()])),
    ];
  }

  private logsNotAllowed(): string[] {
    return this.openLogs().filter((log) => !this.allowed.has(log));
  }

  /**
   * The confirmation of `prepareInvocation` is not used, because VS Code does not tell `invoke`
   * which of several confirmations was accepted.
   */
  private async askToAllow(logs: readonly string[]): Promise<void> {
    const names = excerpt(logs.map((log) => basename(log)).join(', '), LONGEST_LIST);
    const masking = describeAssistantMasking(readSettings().maskPersonalData);
    const detail = `Messages, tool results and findings from ${names} will go to the chat's model. ${masking}`;
    await answered(
      vscode.window.showInformationMessage(
        `Let the chat read ${counted(logs.length, 'log')} open in Untold?`,
        { modal: true, detail: printable(detail) },
        'Allow',
      ),
    );
    for (const log of logs) this.allowed.add(log);
  }

  private async invoke(
    tool: AssistantTool,
    input: unknown,
    token: vscode.CancellationToken,
  ): Promise<vscode.LanguageModelToolResult> {
    while (this.logsNotAllowed().length > 0) {
      this.asking ??= this.askToAllow(this.logsNotAllowed()).finally(() => {
        this.asking = undefined;
      });
      await this.asking;
    }
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    if (this.openLogs().length === 0) throw new Error(NO_OPEN_LOG);
    const cancelled = new AbortController();
    const listener = token.onCancellationRequested(() => cancelled.abort());
    try {
      const text = await tool.call(this.logs(), input, cancelled.signal);
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    } finally {
      listener.dispose();
    }
  }

  private logs(): ServedLogs {
    if (this.reader && !this.reader.worker.hasStopped) return this.reader.logs;
    const worker = startLogService(this.workerScript);
    const logs = new ServedLogs(worker.api, {
      paths: () => this.openLogs().filter((log) => this.allowed.has(log)),
      isMasking: () => readSettings().maskPersonalData,
    });
    this.reader = { worker, logs };
    return logs;
  }

  private stop(): void {
    void this.reader?.worker.stop();
    this.reader = undefined;
  }
}
