import * as z from 'zod/v4';
import type { MessageDraft } from '../../transcript/conversation';
import type { Json, JsonObject } from '../../transcript/json';
import { messageList } from '../dialects/messages';
import {
  anyJson,
  asText,
  firstOf,
  firstRunId,
  ifValid,
  jsonObject,
  listAt,
  objectAt,
} from '../fields';
import type { Format, RunDraft } from '../format';

/** Text that the program inserts under the user's role, which the user did not type. */
const INJECTED =
  /^\s*(?:<(?:command-|local-command-|system-reminder|task-notification|bash-|ide_)|\[Request interrupted by user)/;
/** The model name that Claude Code puts on messages that it writes itself, such as an API error. */
const NO_MODEL = '<synthetic>';
const LINE_TYPES = ['user', 'assistant', 'system', 'summary', 'file-history-snapshot'];

const sessionLine = z.object({
  type: ifValid(z.string()),
  subtype: ifValid(z.string()),
  uuid: ifValid(z.string()),
  sessionId: anyJson,
  session_id: anyJson,
  message: ifValid(jsonObject),
  attachment: ifValid(z.object({ type: z.literal('queued_command'), prompt: anyJson })),
  isMeta: ifValid(z.boolean()),
  isCompactSummary: ifValid(z.boolean()),
  isApiErrorMessage: ifValid(z.boolean()),
  isSidechain: ifValid(z.boolean()),
  parent_tool_use_id: ifValid(z.string()),
  is_error: ifValid(z.boolean()),
  result: ifValid(z.string()),
});
type SessionLine = z.infer<typeof sessionLine>;

function messageOf({ type, message, attachment }: SessionLine): JsonObject | undefined {
  if (attachment) return { role: 'user', content: attachment.prompt ?? '' };
  return type === 'user' || type === 'assistant' ? { role: type, ...message } : undefined;
}

/** One reply is written as several lines, a block on each. */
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

/** A notice may share a message with what the user typed. */
function withNoticesApart(message: JsonObject): JsonObject[] {
  const blocks = listAt(message.content);
  const hasNotice = blocks.some((block) => INJECTED.test(asText(objectAt(block).text)));
  return message.role === 'user' && hasNotice
    ? blocks.map((block) => ({ role: 'user', content: [block] }))
    : [message];
}

function draftsOf(line: SessionLine, isSubagent: boolean): MessageDraft[] {
  const { isMeta, isCompactSummary, isApiErrorMessage, message } = line;
  const isNotice =
    [isMeta, isCompactSummary, isApiErrorMessage].includes(true) || message?.model === NO_MODEL;
  return messageList.parse(withNoticesApart(messageOf(line) ?? {})).map((draft) => {
    const isSpeech = draft.role !== 'tool' && !draft.calls?.length;
    const isInjected = isNotice || (draft.role === 'user' && INJECTED.test(draft.text));
    return {
      ...draft,
      role: isSpeech && isInjected ? 'system' : draft.role,
      bySubagent: isSubagent,
    };
  });
}

/** A failure of the API still has the subtype `success`. */
function failureIn(lines: readonly SessionLine[]): string | undefined {
  const failure = lines.findLast(({ type, is_error }) => type === 'result' && is_error);
  return failure?.subtype === 'success' ? (failure.result ?? 'error') : failure?.subtype;
}

function read(record: Json): RunDraft {
  const lines = z.array(sessionLine).parse(record);
  // A resumed session writes its earlier lines again.
  const distinct = new Map(lines.map((line, position) => [line.uuid ?? position, line]));
  const spoken = joinReplies([...distinct.values()].filter(messageOf));
  // A sub-agent's own file is a conversation like any other.
  const isMainSession = spoken.some(({ isSidechain }) => !isSidechain);
  const isSubagent = (line: SessionLine): boolean =>
    line.parent_tool_use_id !== undefined || (isMainSession && line.isSidechain === true);
  const models = spoken.map(({ message }) => asText(message?.model));
  // Lines copied from an earlier session keep its id, so the last id is this session's.
  const ids = lines.map((line) => line.sessionId ?? line.session_id).reverse();
  return {
    id: firstRunId(ids),
    earlyEnding: failureIn(lines),
    agent: { model: models.find((model) => model !== '' && model !== NO_MODEL) },
    messages: spoken.flatMap((line) => draftsOf(line, isSubagent(line))),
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
