import * as z from 'zod/v4';
import type { MessageDraft } from '../../transcript/conversation';
import type { Json } from '../../transcript/json';
import type { Role } from '../../transcript/run';
import { systemPrompt } from '../dialects/messages';
import { callOf, resultText } from '../dialects/parts';
import { toolSchemas } from '../dialects/tools';
import {
  anyJson,
  asText,
  firstRunId,
  identifier,
  ifValid,
  jsonObject,
  listAt,
  objectAt,
  optional,
  outcomeOf,
  reward,
} from '../fields';
import type { Format, RunDraft } from '../format';
import { modelParameters } from '../model-parameters';
import { named } from '../not-understood';

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['user', 'user'],
  ['agent', 'assistant'],
]);

const errorFlags = ifValid(
  z.object({ is_error: ifValid(z.boolean()), tool_result_is_error: ifValid(z.boolean()) }),
);

const step = z.object({
  source: z.string(),
  message: anyJson,
  reasoning_content: optional(z.string()),
  tool_calls: optional(z.array(jsonObject)),
  observation: optional(
    z.object({
      results: optional(
        z.array(
          z.object({
            source_call_id: optional(identifier),
            content: anyJson,
            extra: errorFlags,
            subagent_trajectory_ref: anyJson,
          }),
        ),
      ),
    }),
  ),
});

/** What Harbor writes of a trial, in `result.json`. */
const trialResult = z.object({
  task_name: z.string(),
  trial_name: anyJson,
  verifier_result: optional(z.object({ rewards: optional(z.record(z.string(), reward)) })),
  exception_info: optional(z.object({ exception_type: z.string() })),
});

const trajectory = z.object({
  agent: z.object({
    model_name: optional(z.string()),
    tool_definitions: optional(toolSchemas),
    extra: anyJson,
  }),
  steps: z.array(step),
  trialResult: optional(trialResult),
});

function draftsOf({
  source,
  message,
  reasoning_content,
  tool_calls,
  observation,
}: z.infer<typeof step>): MessageDraft[] {
  const role = ROLES.get(source);
  const subagents = (observation?.results ?? []).flatMap((each) =>
    listAt(each.subagent_trajectory_ref),
  );
  const results = (observation?.results ?? []).map(
    ({ source_call_id, content, extra }): MessageDraft => ({
      // A system step's observation is not a tool result, so it must not be paired with an
      // unanswered call.
      role: source === 'system' ? 'system' : 'tool',
      text: resultText(content),
      callId: source_call_id,
      isError: extra?.is_error ?? extra?.tool_result_is_error,
    }),
  );
  return [
    {
      // A step that makes calls is the agent's, whatever its source is called.
      role: role ?? (tool_calls?.length ? 'assistant' : 'system'),
      notUnderstood: [
        ...(role ? [] : [named('step source', source)]),
        ...subagents.map(() => "sub-agent's trajectory, which is not read"),
      ],
      text: resultText(message),
      reasoning: reasoning_content,
      calls: tool_calls?.map(callOf),
    },
    ...results.filter((result) => result.role === 'tool' || result.text !== ''),
  ];
}

function read(record: Json): RunDraft {
  const { agent, steps, trialResult: result } = trajectory.parse(record);
  const messages = steps.flatMap(draftsOf);
  const rewards = result?.verifier_result?.rewards ?? {};
  const outcome = outcomeOf(rewards.reward ?? Object.values(rewards)[0]);
  const { trialName, session_id, trajectory_id } = objectAt(record);
  return {
    id: firstRunId([result?.trial_name, trialName, session_id, trajectory_id]),
    task: result?.task_name,
    outcome: result?.exception_info && outcome === 'ungraded' ? 'crashed' : outcome,
    earlyEnding: result?.exception_info?.exception_type,
    policy: systemPrompt(messages.slice(0, 1)),
    tools: agent.tool_definitions ?? [],
    agent: { model: agent.model_name, ...modelParameters(agent.extra) },
    messages,
  };
}

/** Harbor's Agent Trajectory Interchange Format. */
export const atif: Format = {
  name: 'atif',
  keyFields: ['session_id', 'trialName', 'steps'],
  recognises: (records) =>
    records.some((record) => asText(objectAt(record).schema_version).startsWith('ATIF-')),
  reader: () => read,
};
