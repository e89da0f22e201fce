import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../transcript/json';
import type { Message, Participant, Run } from '../../transcript/run';
import { objectAt } from '../fields';
import { callId, rewardOf, simulatedMark, spliceMessages } from '../writing';

function toTau2Message(run: Run, message: Message): JsonObject {
  const { role, text, calls, answers, reasoning } = message;
  if (answers) {
    return {
      id: callId(run, answers),
      role,
      content: text,
      requestor: answers.by,
      error: answers.result?.rejected ?? false,
      ...simulatedMark(message),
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
    ...(run.policy !== undefined &&
      (run.variant !== undefined || 'policy' in source) && { policy: run.policy }),
    messages: spliceMessages(source.messages, run, at, toTau2Message),
  };
}

/** The one value that all have, or undefined if they differ. */
function shared<Value>(values: readonly Value[]): Value | undefined {
  return new Set(values).size === 1 ? values[0] : undefined;
}

/**
 * The header has one field for the model, so several models are joined with commas. Each run also
 * names its own.
 */
function participantInfo(source: JsonObject, players: readonly Participant[]): JsonObject {
  const models = new Set(players.flatMap(({ model }) => model ?? []));
  const temperature = shared(players.map((player) => player.temperature));
  return {
    ...source,
    llm: [...models].join(', '),
    llm_args: temperature === undefined ? {} : { temperature },
  };
}

/** The source's header, with the models that played these runs and the policy that they had. */
export function writeHeader(source: JsonObject, runs: readonly Run[]): JsonObject {
  const info = objectAt(source.info);
  const policy = shared(runs.map((run) => run.policy));
  const agents = runs.map(({ agent }) => agent);
  const users = runs.map(({ user }) => user);
  return {
    ...source,
    info: {
      ...info,
      agent_info: participantInfo(objectAt(info.agent_info), agents),
      user_info: participantInfo(objectAt(info.user_info), users),
      environment_info: { ...objectAt(info.environment_info), ...(policy && { policy }) },
    },
  };
}
