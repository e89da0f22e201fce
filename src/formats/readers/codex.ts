import * as z from 'zod/v4';
import type { MessageDraft } from '../../transcript/conversation';
import { parseStructure, type Json, type JsonObject } from '../../transcript/json';
import { isItem, isMessage, messageList } from '../dialects/messages';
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
import { modelParameters } from '../model-parameters';

/** Text that the program inserts under the user's role, which the user did not type. */
const INJECTED =
  /^\s*(?:<(?:environment_context|user_instructions|turn_aborted|skill|subagent_notification|user_shell_command)>|# AGENTS\.md instructions)/;
const FAILED =
  /^(?:Exit code: |Process exited with code )-?[1-9]|^apply_patch verification failed|^patch rejected/m;

const rolloutLine = z.looseObject({
  type: ifValid(z.string()),
  payload: ifValid(jsonObject),
  item: ifValid(jsonObject),
  id: anyJson,
  thread_id: anyJson,
  instructions: anyJson,
  error: ifValid(z.object({ message: z.string() })),
});
type RolloutLine = z.infer<typeof rolloutLine>;

/** `codex exec --json` has items of its own, which are put here as Responses items. */
function itemOfExec(item: JsonObject): JsonObject[] {
  const { type, text = '', id = null, status = null } = item;
  if (type === 'agent_message') return [{ role: 'assistant', content: text }];
  if (type === 'reasoning') return [item];
  if (type === 'error' || type === 'todo_list') return [{ role: 'system', content: asText(item) }];
  return [
    {
      type: 'function_call',
      id,
      status,
      name: firstOf(item, ['tool', 'type']) ?? null,
      arguments: item.arguments ?? {
        input: firstOf(item, ['command', 'changes', 'query']) ?? null,
      },
      output: firstOf(item, ['aggregated_output', 'result', 'error']) ?? '',
    },
  ];
}

/** Events repeat the items, and so are mostly left out. The earliest rollouts have bare items. */
function itemsOf(line: RolloutLine, needsUserEvents: boolean): Json[] {
  if (needsUserEvents && line.payload?.type === 'user_message')
    return [{ role: 'user', content: line.payload.message ?? '' }];
  if (line.type === 'item.completed' && line.item) return itemOfExec(line.item);
  const item = (line.type === 'response_item' ? line.payload : line) as Json;
  return isMessage(item) || isItem(item) ? [item] : [];
}

/** A command's own output may speak of exit codes too, so only what Codex puts around it counts. */
function reportsFailure(result: string): boolean {
  const [header = ''] = result.split('\nOutput:', 1);
  const { metadata } = objectAt(parseStructure(result));
  return FAILED.test(header) || Boolean(objectAt(metadata).exit_code);
}

function asCodexMeansIt(draft: MessageDraft): MessageDraft {
  if (draft.role === 'user' && INJECTED.test(draft.text)) return { ...draft, role: 'system' };
  return draft.role === 'tool' && reportsFailure(draft.text) ? { ...draft, isError: true } : draft;
}

/** The earliest rollouts open with a header that has no type. */
function idOf(lines: readonly RolloutLine[], session: JsonObject): string | undefined {
  const thread = lines.find(({ type }) => type === 'thread.started');
  const header = lines[0]?.type === undefined ? lines[0] : undefined;
  return firstRunId([session.id, thread?.thread_id, header?.id]);
}

function read(record: Json): RunDraft {
  const lines = z.array(rolloutLine).parse(record);
  const payloadOf = (type: string): JsonObject =>
    lines.find((line) => line.type === type)?.payload ?? {};
  const session = payloadOf('session_meta');
  const instructions =
    objectAt(session.base_instructions).text ?? session.instructions ?? lines[0]?.instructions;
  const hasUserItems = lines
    .flatMap((line) => itemsOf(line, false))
    .some((item) => objectAt(item).role === 'user');
  const drafts = messageList.parse(lines.flatMap((line) => itemsOf(line, !hasUserItems)));
  return {
    id: idOf(lines, session),
    earlyEnding: lines.findLast(({ type }) => type?.startsWith('turn.'))?.error?.message,
    policy: asText(instructions) || undefined,
    agent: {
      model: asText(payloadOf('turn_context').model) || undefined,
      ...modelParameters(payloadOf('turn_context')),
    },
    messages: drafts
      .map(asCodexMeansIt)
      .filter(
        ({ role, text, calls, reasoning }) =>
          role !== 'assistant' || text || Boolean(calls?.length) || reasoning,
      ),
  };
}

function isRolloutLine(record: Json): boolean {
  const { type, record_type } = objectAt(record);
  return (
    record_type === 'state' ||
    ['session_meta', 'response_item', 'thread.started'].includes(asText(type))
  );
}

/** A Codex rollout, or what `codex exec --json` prints. */
export const codex: Format = {
  name: 'codex',
  isOneRun: true,
  identityOf: (record) => listAt(record)[0],
  recognises: (records) => records.some(isRolloutLine),
  reader: () => read,
};
