import type { Json, JsonObject } from '../transcript/json';
import type { Message, Run, ToolCall } from '../transcript/run';

const REWARDS = { passed: 1, failed: 0, crashed: 0, ungraded: null };

export function rewardOf({ outcome }: Run): number | null {
  return REWARDS[outcome];
}

export function callId(run: { messages: readonly Message[] }, call: ToolCall): string {
  return call.id ?? `call_${call.index}_${run.messages[call.index]?.calls.indexOf(call) ?? 0}`;
}

/** Marks a simulated result, so that it can be told from real ones in an exported log. */
export function simulatedMark({ isSimulated }: Message): JsonObject {
  return isSimulated ? { untold_simulated: true } : {};
}

export function toChatMessage(run: Run, message: Message): JsonObject {
  const { role, text, calls, answers, reasoning, verbatim } = message;
  if (run.harness.callStyle === 'react')
    return {
      role: role === 'tool' ? 'user' : role,
      content: verbatim ?? text,
      ...simulatedMark(message),
    };
  const tool_calls = calls.map((call) => ({
    id: callId(run, call),
    type: 'function',
    function: { name: call.name, arguments: call.argumentsText },
  }));
  return {
    role,
    content: calls.length > 0 && text === '' ? null : text,
    ...(reasoning && { reasoning_content: reasoning }),
    ...(calls.length > 0 && { tool_calls }),
    ...(answers && { tool_call_id: callId(run, answers), name: answers.name }),
    ...simulatedMark(message),
  };
}

/** The logged messages before `at`, exactly as the log has them, followed by the rollout's. */
export function spliceMessages(
  logged: Json | undefined,
  run: Run,
  at: number,
  encode: typeof toChatMessage,
): Json[] {
  const kept = Array.isArray(logged) ? logged.slice(0, at) : [];
  const [first] = run.messages;
  // An experiment adds to the system prompt, which comes before `at`.
  if (run.variant !== undefined && first?.role === 'system') kept[0] = encode(run, first);
  return [...kept, ...run.messages.slice(kept.length).map((message) => encode(run, message))];
}
