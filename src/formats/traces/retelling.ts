import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import { makesCalls, type Call, type Exchange, type Thread } from './thread';

/**
 * Retells a trace as one conversation. Each request repeats the history, and a result may be in a
 * tool's span, in the next request, or in both.
 */
export class Retelling {
  readonly messages: MessageDraft[] = [];
  private readonly callsById = new Map<string, Call>();

  addTurn(thread: Thread, exchange: Exchange): void {
    if (thread.isRepeat(exchange)) return;
    const { input, output } = exchange;
    const before = this.messages.length;
    this.addResults(thread, input);
    for (const message of thread.newsIn(exchange)) this.add(thread, message);
    thread.remember(exchange);
    // One answer may be recorded as several steps, and a guardrail may speak while a call waits.
    const isPending = thread.calls.every(({ result }) => !result);
    const goesOn = isPending && (this.messages.length === before || !output.some(makesCalls));
    if (output.length > 0 && !goesOn) thread.closeCalls();
    for (const message of output) this.add(thread, message);
  }

  /** Returns a function that adds the result, to be called when the tool's span ends. */
  addCall(thread: Thread, made: CallDraft): (text: string, isError: boolean) => void {
    const known = this.callsById.get(made.id ?? '') ?? thread.callRunBy(made);
    if (!known) this.add(thread, { role: 'assistant', text: '', calls: [made] });
    const call = known ?? thread.calls.at(-1);
    const isRetry = call?.result?.isError === true;
    if (!call || (call.hasRun && !isRetry)) return () => undefined;
    thread.markRun(call);
    return (text, isError) =>
      this.answer(call, { text: isRetry ? text : (call.result?.text ?? text), isError });
  }

  /** What the model read outranks what the tool's span says it returned. */
  private addResults({ calls }: Thread, input: readonly MessageDraft[]): void {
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

  private add(thread: Thread, message: MessageDraft): void {
    thread.hear(message);
    const answered =
      message.role === 'tool' &&
      (this.callsById.get(message.callId ?? '') ?? thread.calls.find(({ result }) => !result));
    if (answered) {
      this.answer(answered, { text: message.text, isError: message.isError });
      return;
    }

    const calls = message.calls?.map((call, position) => {
      const draft = { ...call, id: call.id ?? `call_${this.messages.length}_${position}` };
      const entry = { draft };
      this.callsById.set(draft.id, entry);
      thread.openCall(entry);
      return draft;
    });
    this.messages.push({ ...message, calls, bySubagent: thread.isSubagent });
  }
}
