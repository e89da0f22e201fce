import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import { groupBy } from '../../transcript/group-by';
import { parseStructure } from '../../transcript/json';
import type { AgentHistory, Call, Exchange } from './agent-history';
import { couldBeOneCall, lacksArguments, makesCalls, signatureOf } from './comparing';

/** A shorter result could stand in what a user says by chance. */
const DISTINCTIVE_LENGTH = 20;

/** A model's span may give a call with no arguments, or with arguments that are cut off. */
function complete(call: CallDraft, { name, argumentsText }: CallDraft): void {
  call.name ||= name;
  if (argumentsText === '' || argumentsText === call.argumentsText) return;
  const isCutOff = /^\s*\{/.test(call.argumentsText) && !parseStructure(call.argumentsText);
  if (lacksArguments(call) || (isCutOff && parseStructure(argumentsText)))
    call.argumentsText = argumentsText;
}

/** Some frameworks send a result back under the user's role, with a label before it. */
function repeatsResult({ role, text }: MessageDraft, { result }: Call): boolean {
  const value = result?.text.trim() ?? '';
  if (role !== 'user' || value === '' || !text.includes(value)) return false;
  const rest = text.replace(value, '').trim();
  return value.length >= DISTINCTIVE_LENGTH || /^$|^[^\n]{0,60}:$|^<.*>$/s.test(rest);
}

/**
 * Turns the steps of a trace into one conversation. Each request repeats the history, and a result
 * may be in a tool's span, in the next request, or in both.
 */
export class ConversationBuilder {
  readonly messages: MessageDraft[] = [];
  private readonly callsById = new Map<string, Call>();
  /** The signatures of the conversation's own messages. */
  private readonly told = new Set<string>();

  addTurn(history: AgentHistory, exchange: Exchange): void {
    if (history.isRepeat(exchange)) return;
    const { input, output } = exchange;
    const before = this.messages.length;
    this.addArguments(input);
    this.addResults(history, input);
    const awaited = input.some(({ role }) => role === 'tool') ? [] : history.calls;
    const copies = history.isOutsideConversation ? this.copiesIn(input) : new Set();
    for (const message of history.newMessagesIn(exchange)) {
      if (copies.has(message) || awaited.some((call) => repeatsResult(message, call)))
        history.addMessage(message);
      else this.add(history, message);
    }
    history.remember(exchange);
    // One answer may be recorded as several steps, and a guardrail may speak while a call waits.
    const isPending = history.calls.every(({ result }) => !result);
    const goesOn = isPending && (this.messages.length === before || !output.some(makesCalls));
    if (output.length > 0 && !goesOn) history.closeCalls();
    for (const message of output) this.add(history, message);
  }

  /**
   * Returns a function that adds the result, to be called when the tool's span ends.
   * @param hasTwin Whether a span that is still running looks like the same call.
   */
  addCall(
    history: AgentHistory,
    made: CallDraft,
    hasTwin: boolean,
  ): (text: string, isError: boolean) => void {
    const known =
      this.callsById.get(made.id ?? '') ??
      history.callRunBy(made) ??
      (hasTwin ? history.calls.findLast(({ draft }) => couldBeOneCall(draft, made)) : undefined);
    if (!known) this.add(history, { role: 'assistant', text: '', calls: [made] });
    const call = known ?? history.calls.at(-1);
    if (!call) return () => undefined;
    complete(call.draft, made);
    const isRetry = call.result?.isError === true && call.hasRun === true;
    history.markRun(call);
    return (text, isError) => {
      const earlier = isRetry ? undefined : call.result;
      this.answer(call, {
        text: (earlier?.text ?? '') || text,
        isError: isError || earlier?.isError,
      });
    };
  }

  /** A guardrail or a sub-agent may be handed the conversation, whose calls were made only once. */
  private copiesIn(input: readonly MessageDraft[]): Set<MessageDraft> {
    const copies = new Set<MessageDraft>();
    let isCopy = false;
    for (const message of input) {
      if (message.role !== 'tool') isCopy = this.told.has(signatureOf(message));
      if (isCopy) copies.add(message);
    }
    return copies;
  }

  /** The next request may hold the arguments that the answer lacked. */
  private addArguments(input: readonly MessageDraft[]): void {
    for (const resent of input.findLast(makesCalls)?.calls ?? []) {
      const call = this.callsById.get(resent.id ?? '');
      if (call) complete(call.draft, resent);
    }
  }

  /**
   * If the next request and the tool's span give different results, the request's is used, since
   * the model read that one.
   */
  private addResults({ calls }: AgentHistory, input: readonly MessageDraft[]): void {
    const results = input.filter(({ role }) => role === 'tool');
    const latest = calls.length > 0 ? results.slice(-calls.length) : [];
    const take = (call: Call, { text, isError }: MessageDraft): void =>
      this.answer(call, {
        text: text || (call.result?.text ?? ''),
        isError: call.result?.isError === true || isError,
      });
    const byName = groupBy(calls, ({ draft }) => draft.name);
    latest.forEach((result, position) => {
      const call =
        this.callsById.get(result.callId ?? '') ??
        byName.get(result.callName ?? '')?.shift() ??
        calls[position];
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
    if (!history.isOutsideConversation) this.told.add(signatureOf(message));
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
    this.messages.push({ ...message, calls, isOutsideConversation: history.isOutsideConversation });
  }
}
