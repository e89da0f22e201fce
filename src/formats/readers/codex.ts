import * as z from 'zod/v4';
import type { Json, JsonObject } from '../../transcript/json';
import { asText, firstRunId, listAt, objectAt } from '../fields';
import type { Format, RunDraft } from '../format';
import { modelParameters } from '../model-parameters';
import {
  messagesOf,
  notUnderstoodIn,
  rolloutLine,
  type RolloutLine,
} from '../sessions/codex-lines';

/** An error may be followed by a retry, so it ended the run only if it is the last line. */
function failureIn(lines: readonly RolloutLine[]): string | undefined {
  const last = lines.at(-1);
  if (last?.type === 'error') return asText(last.message);
  return lines.findLast(({ type }) => type?.startsWith('turn.'))?.error?.message;
}

/** Logs from early versions of Codex start with a header that has no type. */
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
  return {
    id: idOf(lines, session),
    earlyEnding: failureIn(lines),
    policy: asText(instructions) || undefined,
    agent: {
      model: asText(payloadOf('turn_context').model) || undefined,
      ...modelParameters(payloadOf('turn_context')),
    },
    messages: messagesOf(lines),
    notUnderstood: lines.flatMap(notUnderstoodIn),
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
