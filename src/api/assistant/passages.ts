import { describeKind } from '../../analysis/documents/run-document';
import { asJson } from '../../scanners/review/run-data';
import { tryParseJson } from '../../transcript/json';
import { bodyOf, type Message, type Run } from '../../transcript/run';

export const MESSAGE_KINDS = [
  'system',
  'user',
  'agent',
  'undelivered',
  'reasoning',
  'call',
  'result',
  'error',
] as const;

/** One piece of a run's text. A message with reasoning, a reply and a call has three. */
export interface Passage {
  /**
   * The index of its message. It is absent for the run's set-up, such as the prompt and the tools.
   */
  index?: number;
  kind: (typeof MESSAGE_KINDS)[number] | 'prompt' | 'tool' | 'brief' | 'expected';
  tool?: string | undefined;
  toolKind?: string;
  /** Who produced it, if not the agent. */
  by?: 'user' | 'outside the conversation' | undefined;
  text: string;
}

export function isJson(text: string): boolean {
  return typeof tryParseJson(text) === 'object';
}

/** JSON loses its spaces and escapes, as it does for the judge. */
export function compacted(text: string): string {
  return isJson(text) ? asJson(text) : text;
}

function kindOf({ role, delivered, answers }: Message): Passage['kind'] {
  if (role === 'tool') return answers?.result?.rejected ? 'error' : 'result';
  if (role === 'system') return role;
  if (!delivered) return 'undelivered';
  return role === 'assistant' ? 'agent' : role;
}

function passagesOfMessage(message: Message): Passage[] {
  const { index, role, answers, calls, isOutsideConversation } = message;
  const kind = kindOf(message);
  const otherParty = (answers?.by ?? role) === 'user' ? 'user' : undefined;
  const by = isOutsideConversation ? 'outside the conversation' : otherParty;
  const reasoning = (message.reasoning ?? '') + message.text.slice(0, message.bodyStart);
  const text = bodyOf(message);
  const passages: Passage[] = [];
  if (role !== 'tool' && reasoning.trim() !== '')
    passages.push({ index, kind: 'reasoning', by, text: reasoning });
  if (text.trim() !== '' || calls.length === 0)
    passages.push({ index, kind, tool: answers?.name, by: by === kind ? undefined : by, text });
  for (const call of calls) {
    const toolKind = describeKind(call);
    passages.push({ index, kind: 'call', tool: call.name, toolKind, by, text: call.argumentsText });
  }
  return passages;
}

export function passagesOfMessages(run: Run): Passage[] {
  return run.messages.flatMap(passagesOfMessage);
}

/** What the agent, a simulated user and the grader were given. */
export function passagesOfSetUp({ policy, brief, expected, tools }: Run): Passage[] {
  const passages: Passage[] = [];
  if (policy) passages.push({ kind: 'prompt', text: policy });
  if (brief) passages.push({ kind: 'brief', text: brief });
  for (const action of expected?.actions ?? []) {
    const text = JSON.stringify(action.arguments ?? {});
    passages.push({ kind: 'expected', tool: action.name, text });
  }
  for (const text of expected?.answers ?? []) passages.push({ kind: 'expected', text });
  for (const { name, description, parameters } of tools)
    passages.push({ kind: 'tool', tool: name, text: JSON.stringify({ description, parameters }) });
  return passages;
}
