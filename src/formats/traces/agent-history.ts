import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import { systemPrompt } from '../dialects/messages';
import { areSame, compact, isSpeech, makesCalls, signatureOf } from './comparing';

export interface Call {
  draft: CallDraft;
  result?: MessageDraft;
  /** Whether a tool's own span has been matched to it. */
  hasRun?: boolean;
}

/** One request to a model, and its answer. */
export interface Exchange {
  trace: string;
  start: number;
  end: number;
  input: readonly MessageDraft[];
  output: readonly MessageDraft[];
}

/** No model makes more calls at once, and looking through more would be slow. */
const MOST_WAITING = 200;

/** What one agent has said and been told. A sub-agent has a history of its own. */
export class AgentHistory {
  /** The calls of its latest turn. */
  calls: Call[] = [];
  private readonly waiting = new Set<Call>();
  private readonly heard = new Map<string, number>();
  private timesSpoken = 0;
  private hasCalled = false;
  private last: Exchange | undefined;
  /** The message that opened the latest trace. */
  private opening: string | undefined;

  constructor(readonly isOutsideConversation: boolean) {}

  addMessage(message: MessageDraft): void {
    const signature = signatureOf(message);
    this.heard.set(signature, (this.heard.get(signature) ?? 0) + 1);
    if (isSpeech(message)) this.timesSpoken++;
  }

  remember(exchange: Exchange): void {
    if (exchange.trace !== this.last?.trace) this.opening = exchange.input.at(-1)?.text;
    this.last = exchange;
  }

  openCall(call: Call): void {
    this.calls.push(call);
    this.waiting.add(call);
    this.hasCalled = true;
  }

  markRun(call: Call): void {
    call.hasRun = true;
    this.waiting.delete(call);
  }

  closeCalls(): void {
    this.calls = [];
    this.waiting.clear();
  }

  /** The call that a tool's span runs. The span's name may hold more than the tool's. */
  callRunBy(made: CallDraft): Call | undefined {
    const calls: Call[] = [];
    for (const call of this.waiting) if (calls.push(call) === MOST_WAITING) break;
    const exact = calls.filter(({ draft }) => draft.name === made.name);
    const named =
      exact.length > 0 ? exact : calls.filter(({ draft }) => made.name.includes(draft.name));
    const values = compact(made.argumentsText);
    return named.find(({ draft }) => compact(draft.argumentsText) === values) ?? named[0];
  }

  /** Two layers of a framework may both record one request. */
  isRepeat({ trace, start, input, output }: Exchange): boolean {
    const { last } = this;
    if (trace !== last?.trace) return false;
    const isSameRequest =
      input.length === last.input.length && areSame(input.slice(-1), last.input.slice(-1));
    const overlaps = start < last.end && Number.isFinite(last.end) && output.length > 0;
    if (!isSameRequest && !overlaps) return false;
    const answered = input.at(-1)?.callId;
    if (this.calls.some(({ hasRun, draft }) => hasRun === true || draft.id === answered))
      return false;
    return areSame(output, last.output);
  }

  /** Whether a request is this agent's next one, and not the first of another agent. */
  isContinuedBy(input: readonly MessageDraft[]): boolean {
    if (!this.last) return false;
    const isOwn = (message: MessageDraft): boolean =>
      message.role === 'assistant' && this.heard.has(signatureOf(message));
    return (
      input.every(({ role }) => role === 'tool') ||
      input.some(isOwn) ||
      systemPrompt(input) === systemPrompt(this.last.input)
    );
  }

  /** The part of a request that no earlier step has shown. */
  newMessagesIn(exchange: Exchange): MessageDraft[] {
    const { input } = exchange;
    const counts = new Map<string, number>();
    let timesSpoken = 0;
    return input.filter((message, position) => {
      const signature = signatureOf(message);
      const count = (counts.get(signature) ?? 0) + 1;
      counts.set(signature, count);
      if (isSpeech(message)) timesSpoken++;
      if (position === input.length - 1 && this.opensTurn(exchange)) return true;
      if (count <= (this.heard.get(signature) ?? 0)) return false;
      // Frameworks reword results and the agent's turns when they resend them, so those are matched
      // by count and not by text.
      if (message.role === 'tool') return !this.hasCalled;
      if (message.role !== 'assistant' || !this.last?.output.length) return true;
      return timesSpoken > this.timesSpoken && isSpeech(message) && !makesCalls(message);
    });
  }

  /** Whether a request's last message is new, even if the user has said the same before. */
  private opensTurn({ trace, input }: Exchange): boolean {
    const { last } = this;
    const newest = input.at(-1);
    if (!last?.output.length || newest?.role !== 'user') return false;
    if (trace !== last.trace) return true;
    // Where the server keeps the history, a request holds only what is new.
    const standsAlone = input.slice(0, -1).every(({ role }) => role === 'system');
    const isSameAgent = systemPrompt(input) === systemPrompt(last.input);
    return (
      standsAlone && isSameAgent && !last.output.some(makesCalls) && newest.text !== this.opening
    );
  }
}
