import * as z from 'zod/v4';
import type { MessageDraft } from '../../transcript/conversation';
import type { JsonObject } from '../../transcript/json';
import type { Participant } from '../../transcript/run';
import { resultText } from '../dialects/parts';
import { toolSchemas } from '../dialects/tools';
import {
  anyJson,
  asText,
  firstRunId,
  identifier,
  ifValid,
  jsonObject,
  numeric,
  objectAt,
  optional,
  outcomeOf,
  reward,
} from '../fields';
import { readerOf, type Format, type RunDraft, type RunReader } from '../format';
import { modelParameters } from '../model-parameters';
import { writeHeader, writeSimulation } from './tau2-writing';

const NORMAL_ENDINGS = ['user_stop', 'agent_stop'];
const HARNESS_FAILURES = ['infrastructure_error', 'unexpected_error'];

const participant = z.object({
  implementation: optional(z.string()),
  llm: optional(z.string()),
  llm_args: anyJson,
});

const scenario = z.object({
  persona: optional(z.string()),
  instructions: optional(z.union([z.string(), jsonObject])),
});

const criteria = z.object({
  actions: optional(z.array(z.object({ name: z.string(), arguments: optional(jsonObject) }))),
  communicate_info: optional(z.array(identifier)),
  reward_basis: optional(z.array(z.string())),
});

const task = z.object({
  id: identifier,
  user_scenario: optional(scenario),
  initial_state: optional(jsonObject),
  evaluation_criteria: optional(criteria),
});

const resultsHeader = z.object({
  info: optional(
    z.object({
      max_steps: ifValid(numeric),
      max_errors: ifValid(numeric),
      agent_info: optional(participant),
      user_info: optional(participant),
      environment_info: optional(
        z.object({
          domain_name: optional(z.string()),
          policy: optional(z.string()),
          // tau2 itself leaves this empty. Tool definitions that cannot be read are ignored.
          tool_defs: toolSchemas.catch([]),
        }),
      ),
    }),
  ),
  tasks: optional(z.array(task)),
});

const withReasoning = z.object({ message: z.object({ reasoning_content: optional(z.string()) }) });

/** The provider's raw answer: one choice in tau2, the whole completion in tau3. */
const rawReasoning = z
  .object({
    choices: optional(z.array(withReasoning)),
    message: optional(withReasoning.shape.message),
  })
  .transform((raw) => (raw.message ?? raw.choices?.[0]?.message)?.reasoning_content);

const message = z
  .object({
    role: z.enum(['system', 'user', 'assistant', 'tool']),
    content: anyJson,
    tool_calls: optional(
      z.array(z.object({ id: optional(identifier), name: z.string(), arguments: anyJson })),
    ),
    id: optional(identifier),
    error: optional(z.boolean()),
    untold_simulated: optional(z.boolean()),
    raw_data: optional(rawReasoning).catch(undefined),
  })
  .transform((source): MessageDraft => ({
    role: source.role,
    text: resultText(source.content),
    reasoning: source.raw_data,
    calls: source.tool_calls?.map(({ id, name, arguments: values }) => ({
      id,
      name,
      argumentsText: asText(values),
    })),
    callId: source.id,
    isError: source.error,
    isSimulated: source.untold_simulated,
  }));

const simulation = z.object({
  task_id: optional(identifier),
  trial: optional(numeric),
  termination_reason: optional(z.string()),
  reward_info: optional(z.object({ reward })),
  policy: optional(z.string()),
  messages: z.array(message, 'expected a list of messages (voice runs are not read)'),
});

function briefOf({ persona, instructions }: z.infer<typeof scenario>): string {
  if (typeof instructions === 'string') return [persona ?? '', instructions].join('\n\n').trim();
  return Object.entries({ persona, ...instructions })
    .flatMap(([key, text]) =>
      typeof text === 'string' ? [`${key.replaceAll('_', ' ')}: ${text.trim()}`] : [],
    )
    .join('\n\n');
}

function expectationOf(graded: z.infer<typeof criteria>): RunDraft['expected'] {
  const { actions = [], communicate_info = [], reward_basis = ['DB', 'COMMUNICATE'] } = graded;
  return {
    actions,
    answers: reward_basis.includes('COMMUNICATE') ? communicate_info : [],
    isExact: reward_basis.includes('DB'),
  };
}

function participantOf(info: z.infer<typeof participant> | undefined): Participant {
  // The `openai/` prefix is removed, because it only tells LiteLLM to use an OpenAI-compatible
  // endpoint.
  return { model: info?.llm?.replace(/^openai\//, ''), ...modelParameters(info?.llm_args) };
}

function reader(header: JsonObject): RunReader {
  const { info, tasks = [] } = resultsHeader.parse(header);
  const tasksById = new Map(tasks.map((entry) => [entry.id, entry]));
  const sourceTasks = Array.isArray(header.tasks) ? header.tasks : [];
  const sourceTaskById = new Map(tasks.map(({ id }, position) => [id, sourceTasks[position]]));
  const domainName = info?.environment_info?.domain_name;
  const limits = { steps: info?.max_steps, errors: info?.max_errors };
  const hasNoUser = info?.user_info?.implementation === 'dummy_user';

  return readerOf(simulation, (run, record) => {
    const ending = run.termination_reason ?? 'user_stop';
    const crashed = HARNESS_FAILURES.includes(ending) || run.messages.length === 0;
    const runTask = tasksById.get(run.task_id ?? '');
    const startsFromSharedState = runTask !== undefined && runTask.initial_state === undefined;
    const sourceTask = sourceTaskById.get(run.task_id ?? '');
    return {
      id: firstRunId([objectAt(record).id]),
      task: run.task_id,
      trial: run.trial,
      domainName,
      benchmark:
        sourceTask && domainName && !hasNoUser
          ? { name: 'tau2', setup: { domain: domainName, task: sourceTask }, limits }
          : undefined,
      outcome: crashed ? 'crashed' : outcomeOf(run.reward_info?.reward),
      earlyEnding: NORMAL_ENDINGS.includes(ending) ? undefined : ending.replaceAll('_', ' '),
      brief: runTask?.user_scenario && briefOf(runTask.user_scenario),
      expected: runTask?.evaluation_criteria && expectationOf(runTask.evaluation_criteria),
      policy: run.policy ?? info?.environment_info?.policy,
      tools: info?.environment_info?.tool_defs ?? [],
      harness: {
        deliversTextBesideCalls: false,
        initialState: startsFromSharedState ? 'log' : run.task_id && `task ${run.task_id}`,
      },
      agent: participantOf(info?.agent_info),
      user: participantOf(info?.user_info),
      messages: run.messages.map((draft) => ({ ...draft, undelivered: hasNoUser })),
    };
  });
}

export const tau2: Format = {
  name: 'tau2',
  keyFields: ['id', 'task_id', 'trial', 'messages'],
  messagesKey: 'messages',
  listKey: 'simulations',
  recognises: (records, listKey) =>
    listKey === 'simulations' ||
    records.some((record) => 'reward_info' in objectAt(record) && 'messages' in objectAt(record)),
  reader,
  write: writeSimulation,
  writeHeader,
};
