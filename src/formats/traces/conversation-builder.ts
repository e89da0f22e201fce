import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import { makesCalls, type Call, type Exchange, type AgentHistory } from './agent-history';

/**
 * Turns the steps of a trace into one conversation. Each request repeats the history, and a result
 * may be in a
 * tool's span, in the next request, or in both.
 */
export class ConversationBuilder {
  readonly messages: MessageDraft[] = [];
  private readonly callsById = new Map<string, Call>();

  addTurn(history: AgentHistory, exchange: Exchange): void {
    if (history.isRepeat(exchange)) return;
    const { input, output } = exchange;
    const before = this.messages.length;
    this.addResults(history, input);
    for (const message of history.newMessagesIn(exchange)) this.add(history, message);
    history.remember(exchange);
    // One answer may be recorded as several steps, and a guardrail may speak while a call waits.
    const isPending = history.calls.every(({ result }) => !result);
    const goesOn = isPending && (this.messages.length === before || !output.some(makesCalls));
    if (output.length > 0 && !goesOn) history.closeCalls();
    for (const message of output) this.add(history, message);
  }

  /** Returns a function that adds the result, to be called when the tool's span ends. */
  addCall(history: AgentHistory, made: CallDraft): (text: string, isError: boolean) => void {
    const known = this.callsById.get(made.id ?? '') ?? history.callRunBy(made);
    if (!known) this.add(history, { role: 'assistant', text: '', calls: [made] });
    const call = known ?? history.calls.at(-1);
    const isRetry = call?.result?.isError === true;
    if (!call || (call.hasRun && !isRetry)) return () => undefined;
    history.markRun(call);
    return (text, isError) =>
      this.answer(call, { text: isRetry ? text : (call.result?.text ?? text), isError });
  }

  /**
   * If the next request and the tool's span give different results, the request's is used, since
   * the model read that one.
   */
  private addResults({ calls }: AgentHistory, input: readonly MessageDraft[]): void {
    const results = input.filter(({ role }) => role === 'tool');
    const latest = calls.length > 0 ? results.slice(-calls.length) : [];
    const take = (call: Call, { text, isError }: MessageDraft): void =>
      this.answer(call, { text, isError: call.result?.isError === true || isError });
    latest.forEach((result, position) => {
      const call = this.callsById.get(result.callId ?? '') ?? calls[position];
      if (call) take(call, result);
    });
    for (const result of results) {
      const call = this.callsById.get(result.callId ?? '');
      if (call && !call.result) take(call, result);
    }
  }

  private answer(call: Call, content: Pick<MessageDraft, 'text' | 'isError'>): void {
    if (call.result) Object.assign(call.result, content);
    else this.messages.push((call.result = { role: 'tool', callId: call.draft.id, ...content }));
  }

  private add(history: AgentHistory, message: MessageDraft): void {
    history.addMessage(message);
    const answered =
      message.role === 'tool' &&
      (this.callsById.get(message.callId ?? '') ?? history.calls.find(({ result }) => !result));
    if (answered) {
      this.answer(answered, { text: message.text, isError: message.isError });
      return;
    }

    const calls = message.calls?.map((call, position) => {
      const draft = { ...call, id: call.id ?? `call_${this.messages.length}_${position}` };
      const entry = { draft };
      this.callsById.set(draft.id, entry);
      history.openCall(entry);
      return draft;
    });
    this.messages.push({ ...message, calls, bySubagent: history.isSubagent });
  }
}
