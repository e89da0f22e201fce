import { parseTree } from 'jsonc-parser';
import * as z from 'zod/v4';
import type { MessageDraft } from '../../transcript/conversation';
import { tryParseJson } from '../../transcript/json';
import type { ToolSchema } from '../../transcript/run';
import { jsonObject } from '../fields';
import { toolSchemas } from './tools';

const ACTION_LABEL = 'Action:';
const RESULT_PREFIX = 'API output: ';
const REPLY_ACTION = 'respond';
const TOOL_LIST = /\r?\n#Available tools\r?\n(.*)/;

const action = z.object({ name: z.string(), arguments: jsonObject });

export function isReactLog(messages: readonly MessageDraft[]): boolean {
  if (messages.some((message) => message.calls?.length)) return false;
  return messages.some(({ role, text }) => {
    if (role === 'system') return TOOL_LIST.test(text);
    return role === 'user' && text.startsWith(RESULT_PREFIX);
  });
}

/** A ReAct system prompt is the policy, then the tool schemas, then the format's instructions. */
export function splitReactPrompt(prompt: string): { policy: string; tools: ToolSchema[] } {
  const list = TOOL_LIST.exec(prompt);
  const tools = toolSchemas.safeParse(tryParseJson(list?.[1] ?? ''));
  return { policy: prompt.slice(0, list?.index), tools: tools.data ?? [] };
}

/**
 * Decodes a turn as the harness does. The text after the last `Action:` is a call if it parses as
 * one, and otherwise a reply to the user.
 */
export function decodeReactTurn(turn: MessageDraft): MessageDraft {
  const verbatim = turn.text;
  const label = verbatim.lastIndexOf(ACTION_LABEL);
  const actionText = verbatim.slice(label === -1 ? 0 : label + ACTION_LABEL.length).trim();
  const parsed = action.safeParse(tryParseJson(actionText)).data;
  if (label === -1 && !parsed) return { ...turn, verbatim };

  const thought = verbatim.slice(0, Math.max(0, label)).trim();
  const reasoning = [turn.reasoning, thought].filter(Boolean).join('\n\n') || undefined;
  const decoded = { role: turn.role, reasoning, verbatim };
  if (!parsed) return { ...decoded, text: actionText };
  if (parsed.name === REPLY_ACTION) {
    const reply = parsed.arguments.content ?? '';
    return { ...decoded, text: typeof reply === 'string' ? reply : JSON.stringify(reply) };
  }
  // The arguments are kept as written, since a benchmark may treat 50.0 and 50 differently.
  const written = parseTree(actionText)?.children?.find(
    ({ children }) => children?.[0]?.value === 'arguments',
  )?.children?.[1];
  const call = {
    name: parsed.name,
    argumentsText: written ? actionText.slice(written.offset, written.offset + written.length) : '',
  };
  return { ...decoded, text: '', calls: [call] };
}

export function reactResult(result: string): MessageDraft {
  return { role: 'tool', text: RESULT_PREFIX + result, bodyStart: RESULT_PREFIX.length };
}

/** Writes a reply as a ReAct turn: the thought, and then a `respond` action. */
export function encodeReactReply(reply: string, thought: string | undefined): string {
  const call = JSON.stringify({ name: REPLY_ACTION, arguments: { content: reply } });
  return `${thought ? `${thought}\n` : ''}${ACTION_LABEL}\n${call}`;
}

export function decodeReactLog(messages: readonly MessageDraft[]): MessageDraft[] {
  return messages.map((message) => {
    if (message.role === 'assistant') return decodeReactTurn(message);
    const isResult = message.role === 'user' && message.text.startsWith(RESULT_PREFIX);
    if (!isResult) return message;
    const { text, isSimulated } = message;
    return { ...reactResult(text.slice(RESULT_PREFIX.length)), isSimulated };
  });
}
