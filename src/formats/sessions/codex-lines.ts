import * as z from 'zod/v4';
import type { MessageDraft } from '../../transcript/conversation';
import type { JsonObject } from '../../transcript/json';
import { wordSet } from '../../transcript/words';
import { isItem, isMessage, messageList } from '../dialects/messages';
import { anyJson, asText, ifValid, jsonObject } from '../fields';
import { named } from '../not-understood';
import { draftsOfExecItem } from './codex-exec';
import { verdictIn, verdictInResult, type Verdict } from './codex-results';

/** Text that the program inserts under the user's role, which the user did not type. */
const INJECTED =
  /^\s*(?:<(?:environment_context|user_instructions|turn_aborted|skill|subagent_notification|user_shell_command)>|# AGENTS\.md instructions)/;
/** Lines and items that say nothing of the conversation, or only repeat it. */
const BOOKKEEPING = wordSet(`session_meta turn_context event_msg compacted world_state
  ghost_snapshot compaction thread.started turn.started turn.completed turn.failed error
  item.started item.updated item.completed item.plan.delta`);
/** How many lines may lie between a message and the event that repeats it. */
const ECHO_REACH = 10;

export const rolloutLine = z.looseObject({
  type: ifValid(z.string()),
  payload: ifValid(jsonObject),
  item: ifValid(jsonObject),
  id: anyJson,
  thread_id: anyJson,
  instructions: anyJson,
  message: anyJson,
  error: ifValid(z.object({ message: z.string() })),
});
export type RolloutLine = z.infer<typeof rolloutLine>;

/** Logs from early versions of Codex have items with no `response_item` wrapper. */
function itemIn(line: RolloutLine): JsonObject {
  return line.type === 'response_item' ? (line.payload ?? {}) : (line as JsonObject);
}

function draftsOfItem(line: RolloutLine): MessageDraft[] {
  const item = itemIn(line);
  if (!isMessage(item) && !isItem(item)) return [];
  return messageList
    .parse([item])
    .map((draft) =>
      draft.role === 'user' && INJECTED.test(draft.text) ? { ...draft, role: 'system' } : draft,
    );
}

export function notUnderstoodIn(line: RolloutLine): string[] {
  const item = itemIn(line);
  if (item.type === undefined || isMessage(item) || isItem(item)) return [];
  const type = asText(item.type);
  if (BOOKKEEPING.has(type)) return [];
  return [named(line.type === 'response_item' ? 'item type' : 'line type', type)];
}

/** The lines that start an item which no later line of the same turn completes. */
function unfinishedIn(lines: readonly RolloutLine[]): Set<RolloutLine> {
  const started = new Map<string, RolloutLine>();
  let turn = 0;
  for (const line of lines) {
    const key = `${turn} ${asText(line.item?.id)}`;
    if (line.type === 'turn.started') turn++;
    else if (line.type === 'item.started') started.set(key, line);
    else if (line.type === 'item.completed') started.delete(key);
  }
  return new Set(started.values());
}

/** The messages of each line. Events repeat the items, and count only where an item is missing. */
function draftsByLine(lines: readonly RolloutLine[]): MessageDraft[][] {
  const items = lines.map(draftsOfItem);
  const hasReplies = items.flat().some(({ role, text }) => role === 'assistant' && text !== '');
  const unfinished = unfinishedIn(lines);
  return lines.map((line, position) => {
    if (line.item && (line.type === 'item.completed' || unfinished.has(line)))
      return draftsOfExecItem(line.item, !unfinished.has(line));
    const event = line.type === 'event_msg' ? line.payload : undefined;
    const text = asText(event?.message);
    if (event?.type === 'agent_message' && !hasReplies) return [{ role: 'assistant', text }];
    if (event?.type !== 'user_message') return items[position] ?? [];
    const near = items.slice(Math.max(0, position - ECHO_REACH), position + ECHO_REACH).flat();
    const isEcho = near.some(
      (draft) => (draft.role === 'user' && draft.text.includes(text.trim())) || draft.text === text,
    );
    return isEcho ? [] : [{ role: INJECTED.test(text) ? 'system' : 'user', text }];
  });
}

function verdictsOfEvents(lines: readonly RolloutLine[]): Map<string, Verdict> {
  const ends = lines.flatMap(({ payload }) =>
    payload && asText(payload.type).endsWith('_end') ? [payload] : [],
  );
  return new Map(ends.map((end) => [asText(end.call_id), verdictIn(end)]));
}

export function messagesOf(lines: readonly RolloutLine[]): MessageDraft[] {
  const verdicts = verdictsOfEvents(lines);
  const messages: MessageDraft[] = [];
  /** The messages of each user turn that has not been rolled back. */
  const turns: MessageDraft[][] = [];
  draftsByLine(lines).forEach((drafts, position) => {
    const { item, payload } = lines[position] ?? {};
    const undone = payload?.type === 'thread_rolled_back' ? Number(payload.num_turns) : 0;
    if (undone > 0)
      for (const draft of turns.splice(-undone).flat()) draft.isOutsideConversation = true;
    for (const draft of drafts.filter(hasContent)) {
      if (draft.role === 'tool' && !item) {
        const stated = verdicts.get(draft.callId ?? '') ?? {};
        const isStated = Object.keys(stated).length > 0;
        Object.assign(draft, isStated ? stated : verdictInResult(draft.text));
      }
      if (draft.role === 'user') turns.push([]);
      turns.at(-1)?.push(draft);
      messages.push(draft);
    }
  });
  return messages;
}

function hasContent({ role, text, calls, reasoning }: MessageDraft): boolean {
  return role !== 'assistant' || text !== '' || Boolean(calls?.length) || Boolean(reasoning);
}
