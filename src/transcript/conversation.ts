import { reportsFailure } from './failures';
import { isJsonObject, parseStructure } from './json';
import type { Message, Party, Role, Run, ToolCall } from './run';
import { classifyTool } from './tool-kinds';

export interface CallDraft {
  id?: string | undefined;
  name: string;
  argumentsText: string;
}

/** A message as a log or a model gives it, before it is placed in a conversation. */
export interface MessageDraft {
  role: Role;
  text: string;
  bodyStart?: number | undefined;
  reasoning?: string | undefined;
  calls?: CallDraft[] | undefined;
  verbatim?: string | undefined;
  /** Set where the log shows that nobody received the text. */
  undelivered?: boolean | undefined;
  isOutsideConversation?: boolean | undefined;
  isSimulated?: boolean | undefined;
  /**
   * The parts of this message that the reader did not recognise, with one entry for each
   * occurrence.
   */
  notUnderstood?: string[] | undefined;
  /** A tool result has the id and name of its call, and an error flag, if the log records them. */
  callId?: string | undefined;
  callName?: string | undefined;
  isError?: boolean | undefined;
  /** True if the log states that the call worked, even if its result reads like an error. */
  isSuccess?: boolean | undefined;
}

const THINK_END = '</think>';

/** Where the text resumes after a leading `<think>` block, which may never close. */
export function endOfInlineReasoning(text: string): number {
  if (!/^\s*<think>/.test(text)) return 0;
  const close = text.indexOf(THINK_END);
  if (close === -1) return text.length;
  return text.length - text.slice(close + THINK_END.length).trimStart().length;
}

type Setting = Pick<Run, 'harness' | 'domain' | 'tools'>;

/** Builds a run's messages: numbers them, decides what was delivered, pairs results with calls. */
export class Conversation {
  readonly messages: Message[] = [];
  private latestUnanswered: ToolCall[] = [];
  private readonly latestById = new Map<string, ToolCall>();

  constructor(private readonly setting: Setting) {}

  static of(setting: Setting, drafts: readonly MessageDraft[]): Conversation {
    const conversation = new Conversation(setting);
    for (const draft of drafts) conversation.append(draft);
    return conversation;
  }

  append(draft: MessageDraft): Message {
    const { role, text } = draft;
    const isParty = role === 'user' || role === 'assistant';
    const message: Message = {
      index: this.messages.length,
      role,
      text,
      bodyStart: draft.bodyStart ?? (isParty ? endOfInlineReasoning(text) : 0),
      delivered: false,
      reasoning: draft.reasoning,
      calls: isParty ? this.openCalls(draft.calls ?? [], role) : [],
      answers: undefined,
      verbatim: draft.verbatim,
      isOutsideConversation: draft.isOutsideConversation,
      isSimulated: draft.isSimulated,
    };
    message.delivered =
      isParty &&
      !draft.undelivered &&
      !draft.isOutsideConversation &&
      this.reachesOtherParty(message);
    if (role === 'tool') this.answer(message, draft);
    this.messages.push(message);
    return message;
  }

  private reachesOtherParty(message: Message): boolean {
    const hasText = /\S/.test(message.text.slice(message.bodyStart));
    return hasText && (message.calls.length === 0 || this.setting.harness.deliversTextBesideCalls);
  }

  private openCalls(drafts: readonly CallDraft[], by: Party): ToolCall[] {
    const calls = drafts.map(({ id, name, argumentsText }): ToolCall => {
      const parsed = argumentsText.trim() === '' ? {} : parseStructure(argumentsText);
      return {
        id,
        name,
        argumentsText,
        arguments: isJsonObject(parsed) ? parsed : undefined,
        ...classifyTool(name, this.setting),
        by,
        index: this.messages.length,
      };
    });
    if (calls.length > 0) this.latestUnanswered = [...calls];
    for (const call of calls) {
      if (call.id !== undefined) this.latestById.set(call.id, call);
    }
    return calls;
  }

  private answer(result: Message, draft: MessageDraft): void {
    const call = this.takeCall(draft);
    if (!call) return;
    const rejected =
      draft.isError === true ||
      (!draft.isSuccess && reportsFailure(result.text.slice(result.bodyStart), call));
    call.result = { index: result.index, rejected };
    result.answers = call;
  }

  /**
   * Finds the call that a result answers. Logs repeat or omit ids, so the latest unanswered calls
   * are tried first.
   */
  private takeCall({ callId: id, callName }: MessageDraft): ToolCall | undefined {
    const fits = (call: ToolCall): boolean =>
      id === undefined || call.id === undefined || call.id === id;
    const named = this.latestUnanswered.findIndex((call) => fits(call) && call.name === callName);
    const position = named === -1 ? this.latestUnanswered.findIndex(fits) : named;
    if (position !== -1) return this.latestUnanswered.splice(position, 1)[0];
    const earlier = id === undefined ? undefined : this.latestById.get(id);
    return earlier?.result ? undefined : earlier;
  }
}

/** The draft from which `append` would make this message again. */
export function draftOf(message: Message): MessageDraft {
  return {
    role: message.role,
    text: message.text,
    bodyStart: message.bodyStart,
    reasoning: message.reasoning,
    calls: message.calls.map(({ id, name, argumentsText }) => ({ id, name, argumentsText })),
    verbatim: message.verbatim,
    undelivered: !message.delivered,
    isOutsideConversation: message.isOutsideConversation,
    isSimulated: message.isSimulated,
    callId: message.answers?.id,
    isError: message.answers?.result?.rejected,
    isSuccess: message.answers?.result?.rejected === false,
  };
}
