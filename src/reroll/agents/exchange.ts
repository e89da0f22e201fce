import * as z from 'zod/v4';
import { decodeReactTurn } from '../../formats/dialects/react';
import { NO_USAGE } from '../../models/chat-model';
import { completionBody } from '../../models/openai-completion';
import { toolNamed, withCleanCalls } from '../../models/openai-wire';
import { endOfInlineReasoning, type MessageDraft } from '../../transcript/conversation';
import { isJsonObject, type Json } from '../../transcript/json';
import type { Run, ToolSchema } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { AgentError, type Turn, type TurnRequest } from './agent';

// The JSON that Untold and the user's own agent send each other. docs/your-own-agent.md describes it.

export const LARGEST_ANSWER_MB = 10;
export const LARGEST_ANSWER = LARGEST_ANSWER_MB * 1_000_000;

/** Carries one rollout's requests to the agent, and its answers back. */
export interface Connection {
  /** Rejects with an `AgentError`, or with the signal's reason. */
  ask(request: string, signal: AbortSignal): Promise<Json>;
  /** Makes the error for a timeout, with a guess at its cause. */
  explainSilence(waited: string): AgentError;
  /** The end of what the agent wrote to its standard error. */
  errorOutput(): string;
  close(): Promise<void>;
}

/**
 * `JSON.stringify` does not escape these characters, and some line readers treat them as line
 * breaks.
 */
const LINE_SEPARATORS = /[\x85\u2028\u2029]/g;

export function encodeRequest(threadId: string, { request, instructions }: TurnRequest): string {
  const clean = withCleanCalls(request.messages, { keepsIds: true });
  const { messages, tools = [] } = completionBody('', { ...request, messages: clean });
  const added = instructions ? { instructions } : {};
  return JSON.stringify({ threadId, messages, tools, ...added }).replace(
    LINE_SEPARATORS,
    (separator) => `\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

const textParts = z
  .array(z.object({ text: z.string() }))
  .transform((parts) => parts.map(({ text }) => text).join('\n'));

const toolCall = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string().min(1), arguments: z.json().optional() }),
});

const assistantMessage = z.object({
  role: z.literal('assistant'),
  content: z.union([z.string(), textParts], 'Expected text').nullish(),
  refusal: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  tool_calls: z.array(toolCall).nullish(),
});

const toolMessage = z.object({
  role: z.literal('tool'),
  tool_call_id: z.string(),
  content: z.union([textParts.refine(Boolean), z.json()]),
  is_error: z.boolean().nullish(),
});

const message = z.discriminatedUnion(
  'role',
  [assistantMessage, toolMessage],
  'Expected "assistant" or "tool". Send only the new messages, not the history',
);

const answer = z.object(
  { messages: z.array(message, 'Expected a list').min(1, 'Expected at least one message') },
  'Expected {"messages": [...]}',
);

function asText(value: Json | undefined): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? {});
}

function draftOf(given: z.infer<typeof message>, tools: ToolSchema[] | undefined): MessageDraft {
  if (given.role === 'tool') {
    const { content, tool_call_id: callId, is_error: isError } = given;
    return { role: 'tool', text: asText(content), callId, isError: isError ?? undefined };
  }
  return {
    role: 'assistant',
    text: given.content ?? given.refusal ?? '',
    reasoning: given.reasoning_content ?? undefined,
    calls: (given.tool_calls ?? []).map(({ id, function: called }) => ({
      id: id ?? undefined,
      name: toolNamed(called.name, tools),
      argumentsText: asText(called.arguments),
    })),
  };
}

/** Why the messages are not a valid turn, or undefined if they are. */
function faultIn(drafts: readonly MessageDraft[]): string | undefined {
  let open: (string | undefined)[] = [];
  for (const { role, callId, calls = [] } of drafts) {
    if (role === 'tool') {
      if (!open.includes(callId))
        return `The result for "${excerpt(callId ?? '')}" answers no open call`;
      open.splice(open.indexOf(callId), 1);
    } else if (open.length > 0) {
      return 'A message follows a call that has no result. Give the result, or end the answer at the call';
    } else {
      open = calls.map(({ id }) => id);
    }
  }
  const { role, text = '', calls = [] } = drafts.at(-1) ?? {};
  const isSilent = text.slice(endOfInlineReasoning(text)).trim() === '' && calls.length === 0;
  return role === 'assistant' && isSilent ? 'The last message has no text and no call' : undefined;
}

export function badAnswer(fault: string, given: string): AgentError {
  return new AgentError('agent-bad-answer', `${fault}. It sent: ${given}`);
}

export function decodeAnswer(given: Json, source: Run, { request: { tools } }: TurnRequest): Turn {
  const refuse = (fault: string): AgentError => badAnswer(fault, JSON.stringify(given));
  const parsed = answer.safeParse(given);
  if (!parsed.success) {
    const { path = [], message: expected = '' } = parsed.error.issues[0] ?? {};
    throw refuse(path.length > 0 ? `${z.core.toDotPath(path)}: ${expected}` : expected);
  }
  const drafts = parsed.data.messages.map((each) => draftOf(each, tools));
  const fault = faultIn(drafts);
  if (fault !== undefined) throw refuse(fault);

  const turn = { usage: NO_USAGE, isTruncated: false };
  if (source.harness.callStyle === 'react') {
    if (drafts.length > 1 || drafts[0]?.calls?.length)
      throw refuse("This is a ReAct log, so answer with one message in the log's text format");
    return { ...turn, drafts: drafts.map(decodeReactTurn) };
  }
  const last = (given as { messages: Json[] }).messages[
    drafts.findLastIndex(({ role }) => role === 'assistant')
  ];
  return { ...turn, drafts, raw: isJsonObject(last) ? { api: 'chat', message: last } : undefined };
}
