import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import { systemPrompt } from '../dialects/messages';

export interface Call {
  draft: CallDraft;
  result?: MessageDraft;
  /** Whether a tool's own span has been matched to it. */
  hasRun?: boolean;
}

/** One request to a model, and its answer. */
export interface Exchange {
  trace: string;
  input: readonly MessageDraft[];
  output: readonly MessageDraft[];
}

/** No model makes more calls at once, and looking through more would be slow. */
const MOST_WAITING = 200;

/** Gives the same key whether the arguments are written as JSON or as Python prints them. */
function compact(argumentsText: string): string {
  return argumentsText.replace(/[\s"']/g, '');
}

function signatureOf({ role, text, calls = [] }: MessageDraft): string {
  return [
    role,
    text.trim(),
    ...calls.map(({ name, argumentsText }) => name + compact(argumentsText)),
  ].join('\n');
}

function isSpeech({ role, text }: MessageDraft): boolean {
  return role === 'assistant' && text !== '';
}

export function makesCalls({ calls = [] }: MessageDraft): boolean {
  return calls.length > 0;
}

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

  constructor(readonly isSubagent: boolean) {}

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
  isRepeat({ trace, input, output }: Exchange): boolean {
    const { last } = this;
    if (trace !== last?.trace || input.length !== last.input.length) return false;
    const answered = input.at(-1)?.callId;
    if (this.calls.some(({ hasRun, draft }) => hasRun === true || draft.id === answered))
      return false;
    return output.map(signatureOf).join('\n') === last.output.map(signatureOf).join('\n');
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
