import * as z from 'zod/v4';
import type { MessageDraft } from '../../transcript/conversation';
import type { Json, JsonObject } from '../../transcript/json';
import { wordSet } from '../../transcript/words';
import { messageList } from '../dialects/messages';
import { asText, firstOf, firstRunId, listAt, objectAt } from '../fields';
import type { Format, RunDraft } from '../format';
import { named } from '../not-understood';
import { abandonedLines } from '../sessions/claude-branches';
import { isNotice, NO_MODEL, sessionLine, type SessionLine } from '../sessions/claude-line';
import { withQueuedMessages } from '../sessions/claude-queue';

/** Text that the program inserts under the user's role, which the user did not type. */
const INJECTED =
  /^\s*(?:<(?:command-|local-command-|system-reminder|task-notification|bash-|ide_)|\[Request interrupted by user)/;
const DECLINED =
  /^(?:The user doesn't want to (?:proceed with this tool use|take this action)|Permission to use .{1,500} has been denied|\[Request interrupted by user)/;
const LINE_TYPES = [
  'user',
  'assistant',
  'system',
  'summary',
  'file-history-snapshot',
  'queue-operation',
];
/** Lines that say nothing of the conversation, or only repeat it. */
const BOOKKEEPING = wordSet(`attachment progress result stream_event rate_limit_event tool_progress
  tool_use_summary auth_status last-prompt permission-mode mode custom-title ai-title agent-name
  agent-color agent-setting tag pr-link worktree-state`);

function isKnown({ type = '' }: SessionLine): boolean {
  return LINE_TYPES.includes(type) || BOOKKEEPING.has(type);
}

function messageOf(line: SessionLine): JsonObject | undefined {
  const { type, message, attachment } = line;
  if (attachment) return { role: 'user', content: attachment.prompt ?? '' };
  if (type === 'user' || type === 'assistant') return { role: type, ...message };
  // A line whose type is misspelt still says whose message it holds.
  return !isKnown(line) && message?.role ? message : undefined;
}

/**
 * Claude Code writes each block of a reply on its own line, so lines with the same message id are
 * joined.
 */
function joinReplies(lines: readonly SessionLine[]): SessionLine[] {
  const joined: SessionLine[] = [];
  for (const line of lines) {
    const last = joined.at(-1)?.message;
    const id = line.message?.id;
    if (last && id && last.id === id && Array.isArray(last.content))
      last.content = last.content.concat(listAt(line.message?.content));
    else joined.push({ ...line, message: line.message && { ...line.message } });
  }
  return joined;
}

/** Splits a message that holds both a program's notice and text that the user typed. */
function withNoticesApart(message: JsonObject): JsonObject[] {
  const blocks = listAt(message.content);
  const hasNotice = blocks.some((block) => INJECTED.test(asText(objectAt(block).text)));
  return message.role === 'user' && hasNotice
    ? blocks.map((block) => ({ role: 'user', content: [block] }))
    : [message];
}

function draftsOf(
  line: SessionLine,
  isApart: boolean,
  denied: ReadonlySet<string>,
): MessageDraft[] {
  return messageList.parse(withNoticesApart(messageOf(line) ?? {})).map((draft) => {
    const { role, text, calls, callId = '' } = draft;
    const isSpeech = role !== 'tool' && !calls?.length;
    const isInjected = isNotice(line) || (role === 'user' && INJECTED.test(text));
    const isDeclined = role === 'tool' && (denied.has(callId) || DECLINED.test(text));
    return {
      ...draft,
      ...(isDeclined && { isError: true }),
      role: isSpeech && isInjected ? 'system' : role,
      isOutsideConversation: isApart,
    };
  });
}

/** An API failure is logged with the subtype `success`, so its message is taken from `result`. */
function failureIn(lines: readonly SessionLine[]): string | undefined {
  const failure = lines.findLast(({ type, is_error }) => type === 'result' && is_error);
  return failure?.subtype === 'success' ? (failure.result ?? 'error') : failure?.subtype;
}

function read(record: Json): RunDraft {
  const lines = z.array(sessionLine).parse(record);
  // A resumed session writes its earlier lines again.
  const distinct = new Map(lines.map((line, position) => [line.uuid ?? position, line]));
  const written = [...distinct.values()];
  const spoken = joinReplies(withQueuedMessages(written).filter(messageOf));
  const abandoned = abandonedLines(written);
  const denials = lines.flatMap(({ permission_denials = [] }) => permission_denials);
  const denied = new Set(denials.map(({ tool_use_id }) => tool_use_id));
  // If every line is a sidechain, this is a sub-agent's own file, and it is read as the main
  // conversation.
  const isMainSession = spoken.some(({ isSidechain }) => !isSidechain);
  const isApart = (line: SessionLine): boolean =>
    abandoned.has(line.uuid ?? '') ||
    line.isUnsent === true ||
    line.parent_tool_use_id !== undefined ||
    (isMainSession && line.isSidechain === true);
  const models = spoken.map(({ message }) => asText(message?.model));
  // Lines copied from an earlier session keep its id, so the last id is this session's.
  const ids = lines.map((line) => line.sessionId ?? line.session_id).reverse();
  return {
    id: firstRunId(ids),
    earlyEnding: failureIn(lines),
    agent: { model: models.find((model) => model !== '' && model !== NO_MODEL) },
    messages: spoken.flatMap((line) => draftsOf(line, isApart(line), denied)),
    notUnderstood: written
      .filter((line) => !isKnown(line))
      .map(({ type = '' }) => named('line type', type)),
  };
}

function isSessionLine(record: Json): boolean {
  const line = objectAt(record);
  const hasId = firstOf(line, ['sessionId', 'session_id', 'leafUuid', 'messageId']) !== undefined;
  return hasId && LINE_TYPES.includes(asText(line.type));
}

/** A Claude Code session, as it is saved or as `--output-format stream-json` prints it. */
export const claudeCode: Format = {
  name: 'claude-code',
  isOneRun: true,
  identityOf: (record) =>
    listAt(record)
      .map((line) => objectAt(line).uuid)
      .find(Boolean),
  recognises: (records) => records.some(isSessionLine),
  reader: () => read,
};
