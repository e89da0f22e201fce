import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../transcript/json';
import type { Message, Run } from '../../transcript/run';
import { callId, rewardOf, spliceMessages } from '../writing';

function toTau2Message(run: Run, { role, text, calls, answers, reasoning }: Message): JsonObject {
  if (answers) {
    return {
      id: callId(run, answers),
      role,
      content: text,
      requestor: answers.by,
      error: answers.result?.rejected ?? false,
    };
  }
  const tool_calls = calls.map((call) => ({
    id: callId(run, call),
    name: call.name,
    arguments: call.arguments ?? {},
    requestor: call.by,
  }));
  return {
    role,
    content: text || null,
    tool_calls: calls.length > 0 ? tool_calls : null,
    ...(reasoning && { raw_data: { message: { reasoning_content: reasoning } } }),
  };
}

export function writeSimulation(source: JsonObject, run: Run, at: number): JsonObject {
  const reward = rewardOf(run);
  const now = new Date().toISOString();
  return {
    id: randomUUID(),
    task_id: source.task_id ?? null,
    trial: run.trial ?? 0,
    ...{ start_time: now, end_time: now, duration: 0 },
    // tau2 has no termination reason for a rollout that Untold stopped, so the closest one is used.
    termination_reason: run.earlyEnding === undefined ? 'user_stop' : 'max_steps',
    reward_info: reward === null ? null : { reward },
    messages: spliceMessages(source.messages, run, at, toTau2Message),
  };
}
