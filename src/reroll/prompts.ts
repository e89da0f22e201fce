import { decodeReactTurn, encodeReactReply, reactResult } from '../formats/dialects/react';
import { callId } from '../formats/writing';
import type { ChatAnswer, ChatMessage, ChatRequest, RawAnswer } from '../models/chat-model';
import type { MessageDraft } from '../transcript/conversation';
import type { Message, Party, Run, ToolCall, ToolSchema } from '../transcript/run';
import { bodyOf } from '../transcript/run';
import { briefOf } from './brief';
import type { ToolResult } from './environments/environment';
import { withInstructions, type Variation } from './rollout';
import { THINK_TOOL } from './variants';

const STOP_MARK = '###STOP###';
const NO_RESULT = '(The log has no result for this call.)';
const GREETING = 'Hello. What can I do for you?';

const AGENT_PREAMBLE = `You serve a customer under the policy below. On each turn either write to
the customer or call tools, never both.`;

const USER_PREAMBLE = `You play a customer who is talking to a service agent. Stay in character and
write only the customer's next message, briefly and in your own words. Give details when they are
asked for or needed, and make up nothing that your brief leaves out. If you have tools, they stand
for things that you can do yourself: use one when the agent asks you to. Once your business is
finished or cannot go further, and not while the agent still has to act, answer ${STOP_MARK} alone.`;

/** Maps each message of this rollout to the model's raw answer that it came from. */
export type RawAnswers = ReadonlyMap<Message, RawAnswer>;

/** The conversation as one party's model sees it: its own turns and tools, and what it was told. */
function viewOf(party: Party, messages: readonly Message[], raw?: RawAnswers): ChatMessage[] {
  return messages.flatMap((message): ChatMessage[] => {
    const { role, text, answers } = message;
    if (message.isOutsideConversation) return [];
    if (role === party) {
      if (text === '' && message.calls.length === 0) return [];
      const calls = message.calls.map((call) => ({
        id: callId({ messages }, call),
        name: call.name,
        argumentsText: call.argumentsText,
      }));
      // APIs require each call's result to follow it directly, whatever order the log has.
      const results = message.calls.map((call) => ({
        role: 'tool' as const,
        text: messages[call.result?.index ?? -1]?.text ?? NO_RESULT,
        callId: callId({ messages }, call),
      }));
      return [{ role: 'assistant', text, calls, raw: raw?.get(message) }, ...results];
    }
    if (role === 'tool' && !answers && party === 'assistant') return [{ role: 'user', text }];
    if (role === 'system' && party === 'assistant') return [{ role, text }];
    if (!message.delivered) return [];
    return [{ role: 'user', text: party === 'user' ? bodyOf(message) : text }];
  });
}

function reactView(messages: readonly Message[]): ChatMessage[] {
  return messages.map(({ role, text, verbatim }) => {
    if (role === 'assistant') return { role, text: verbatim ?? text, calls: [] };
    return { role: role === 'system' ? role : 'user', text };
  });
}

export function agentPrompt(
  source: Run,
  messages: readonly Message[],
  instructions = '',
  raw?: RawAnswers,
): ChatMessage[] {
  const view =
    source.harness.callStyle === 'react' ? reactView(messages) : viewOf('assistant', messages, raw);
  const logged = view[0]?.role === 'system' ? view.shift()?.text : undefined;
  const standIn = source.policy === undefined ? '' : `${AGENT_PREAMBLE}\n\n${source.policy}`;
  const text = withInstructions(logged ?? standIn, instructions);
  return text === '' ? view : [{ role: 'system', text }, ...view];
}

/** The agent's tools under a variation, and whether it must think before anything else. */
export function agentTools(
  tools: ToolSchema[],
  think: Variation['think'],
  messages: readonly Message[],
): Pick<ChatRequest, 'tools' | 'mustCallTool'> {
  if (think === undefined) return { tools };
  if (think === 'enforced' && messages.at(-1)?.role === 'user')
    return { tools: [THINK_TOOL], mustCallTool: true };
  const others = tools.filter(({ name }) => name !== THINK_TOOL.name);
  return { tools: think === 'none' ? others : [...others, THINK_TOOL] };
}

export function userPrompt(
  source: Run,
  messages: readonly Message[],
  raw?: RawAnswers,
): ChatMessage[] {
  const view = viewOf('user', messages, raw);
  // Many chat templates insist that the other side speaks first.
  if (view[0]?.role !== 'user') view.unshift({ role: 'user', text: GREETING });
  return [
    { role: 'system', text: `${USER_PREAMBLE}\n\nYour brief:\n${briefOf(source).text}` },
    ...view,
  ];
}

export function draftOfAnswer(
  source: Run,
  party: Party,
  { text, reasoning, calls }: ChatAnswer,
): MessageDraft {
  const { callStyle, runsFirstCallOnly } = source.harness;
  const draft = { role: party, text, reasoning };
  if (party === 'assistant' && callStyle === 'react') return decodeReactTurn(draft);
  return { ...draft, calls: runsFirstCallOnly ? calls.slice(0, 1) : calls };
}

/** The agent's turn at `at`, with `reply` in place of what it said, and its reasoning kept. */
export function draftOfReply(source: Run, at: number, reply: string): MessageDraft {
  const logged = source.messages[at];
  const original = logged?.calls.length === 0 ? logged : undefined;
  const draft = { role: 'assistant' as const, reasoning: original?.reasoning };
  if (source.harness.callStyle === 'native') {
    return { ...draft, text: (original?.text.slice(0, original.bodyStart) ?? '') + reply };
  }
  const verbatim =
    original?.text === reply ? original.verbatim : encodeReactReply(reply, draft.reasoning);
  return { ...draft, text: reply, verbatim };
}

export function draftOfResult(
  source: Run,
  call: ToolCall,
  { text, isError, isSimulated }: ToolResult,
): MessageDraft {
  const draft: MessageDraft =
    source.harness.callStyle === 'react' ? reactResult(text) : { role: 'tool', text };
  return { ...draft, callId: call.id, isError, isSimulated };
}
