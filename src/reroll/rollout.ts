import * as z from 'zod/v4';
import { participant } from '../formats/format';
import { runState } from '../store/run-state';
import { Conversation, draftOf, type MessageDraft } from '../transcript/conversation';
import { bodyOf, type Run } from '../transcript/run';
import { asSentence, counted, excerpt } from '../transcript/text';
import { mistake, score, storedEdit, VERDICTS } from './mistake';

export const ARMS = ['golden', 'verbosity', 'think', 'custom', 'unchanged', 'fresh'] as const;
export type Arm = (typeof ARMS)[number];

export const ARM_MEANINGS: Record<Arm, string> = {
  golden: 'adds what the user should have been told',
  verbosity: 'longer, with no new fact',
  think: "adds the agent's own reasoning",
  custom: 'your own reply',
  unchanged: 'as logged, for comparison',
  fresh: 'the agent writes the reply itself',
};

/** Why a rollout's result would mislead. Such rollouts are left out of every rate, and counted apart. */
export const FLAWS = {
  leak: 'the new reply gives away the answer',
  ungrounded: 'the new reply states something that the run had not looked up',
  accident: 'the target comes from a run that may have passed by accident',
};

export type Flaw = keyof typeof FLAWS;

const AGENT_FAILURES = {
  'agent-crash': 'Your agent crashed',
  'agent-timeout': 'Your agent did not answer in time',
  'agent-bad-answer': "Your agent's answer could not be used",
};

export type AgentFailure = keyof typeof AGENT_FAILURES;

/** Every way in which a rollout ends. */
export const STOPS = {
  'user-stop': 'The user ended the conversation',
  handoff: 'The agent handed the user to a person',
  'first-edit': 'Stopped at the change that is scored',
  'unrecorded-edit': 'Stopped at a change for which the log has no result',
  'unrecorded-read': 'Stopped at a lookup for which the log has no result',
  unapproved: 'Stopped at a call that was not approved',
  'benchmark-limit': "Reached the benchmark's own limit on steps or tool errors",
  'step-cap': 'Reached the limit on model requests',
  'token-cap': 'Reached the limit on tokens',
  'time-cap': 'Reached the time limit',
  error: 'A model or the environment failed',
  ...AGENT_FAILURES,
};

export type Stop = keyof typeof STOPS;

const messageDraft: z.ZodType<MessageDraft> = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  text: z.string(),
  bodyStart: z.number().optional(),
  reasoning: z.string().optional(),
  calls: z
    .array(z.object({ id: z.string().optional(), name: z.string(), argumentsText: z.string() }))
    .optional(),
  verbatim: z.string().optional(),
  undelivered: z.boolean().optional(),
  callId: z.string().optional(),
  isError: z.boolean().optional(),
  isSimulated: z.boolean().optional(),
});

/** The edits that count as right. An empty list means that the right thing is no edit. */
const target = z.object({
  source: z.enum(['golden', 'expected']),
  edits: z.array(storedEdit),
});

/** How an experiment changes the agent's prompt and tools. */
const variation = z.object({
  name: z.string(),
  instructions: z.string(),
  think: z.enum(['none', 'optional', 'enforced']).optional(),
});

/** The user's own agent also has a hash of its command or address, and a version. */
const agentIdentity = participant.extend({
  address: z.string().optional(),
  version: z.string().optional(),
});

/** Everything that the samples of one arm have in common. */
export const rolloutSetup = z.object({
  arm: z.enum(ARMS),
  /** The index from which the conversation departs from the log. */
  at: z.number(),
  /**
   * The reply that the agent is made to give at `at`. If it is absent, a model writes that message
   * anew.
   */
  reply: z.string().optional(),
  variation: variation.optional(),
  /**
   * True for the rollouts of `locate`. Earlier outcomes decide where they start, so they are left
   * out of the arms' rates.
   */
  isSearch: z.literal(true).optional(),
  target: target.optional(),
  mistake: mistake.optional(),
  /** Whether the run counts toward FECR: its first effective edit was wrong, and is rerolled. */
  eligible: z.boolean(),
  environment: z.string(),
  /** A hash of the tools file or MCP server that the user named. */
  tools: z.string().optional(),
  /** A hash of the simulated user's brief, if the user or a judge wrote it. */
  brief: z.string().optional(),
  /** The model that wrote the results which the log did not have. */
  toolModel: z.string().optional(),
  /**
   * This is `attempt` if the environment cannot tell whether an edit would succeed, so that trying
   * it is what is scored.
   */
  basis: z.enum(['effect', 'attempt']),
  agent: agentIdentity,
  user: participant,
});

const rolloutResult = z.object({
  /** The conversation from `at` on. */
  messages: z.array(messageDraft),
  stop: z.enum(Object.keys(STOPS) as Stop[]),
  detail: z.string().optional(),
  /** Whether the next edit to take effect was the target. */
  editMatches: z.boolean().nullable(),
  firstEditCorrected: z.boolean().nullable(),
  recovered: z.boolean().nullable(),
  /** The results of the logged prefix that the environment did not reproduce, by index. */
  drift: z.array(z.number()).optional(),
  /** The tool results that a model wrote, by index. */
  simulated: z.array(z.number()).optional(),
  /** Why a good outcome here may prove less than it seems to. */
  warnings: z.array(z.string()).optional(),
  usage: z.object({ requests: z.number(), inputTokens: z.number(), outputTokens: z.number() }),
});

/** `steps` counts model requests, by either party. */
const caps = z.object({ steps: z.number(), tokens: z.number(), seconds: z.number() });

export const rollout = z.object({
  id: z.string(),
  createdAt: z.string(),
  sample: z.number(),
  caps: caps.optional(),
  /** Whether the user was there to approve a call. */
  couldAsk: z.boolean().optional(),
  /** The logged run as it was when this was played. */
  runState: runState.optional(),
  ...rolloutSetup.shape,
  ...rolloutResult.shape,
  /** Whether the rollout does not repeat the mistake. Null where that is unknown or was not scored. */
  fixed: z.boolean().nullable().default(null),
  score: score.optional(),
  /** The rollout's scores against other mistakes that it was tested for earlier. */
  earlierScores: z.array(z.object({ mistake, score })).optional(),
  flaws: z.array(z.enum(Object.keys(FLAWS) as Flaw[])).optional(),
});

export type Caps = z.infer<typeof caps>;
export type Variation = z.infer<typeof variation>;
export type Target = z.infer<typeof target>;
export type RolloutSetup = z.infer<typeof rolloutSetup>;
export type RolloutResult = z.infer<typeof rolloutResult>;
export type Rollout = z.infer<typeof rollout>;

export function prefixOf(source: Run, at: number): Conversation {
  return Conversation.of(source, source.messages.slice(0, at).map(draftOf));
}

/** A system prompt or a policy, followed by what an experiment adds to it. */
export function withInstructions(prompt: string | undefined, instructions: string): string {
  return [prompt, instructions].filter(Boolean).join('\n\n');
}

/** The run as a trial's agent had it, with the variant's instructions in its system prompt. */
function instructed(source: Run, instructions = ''): Run {
  if (instructions === '') return source;
  const messages = source.messages.map((message) =>
    message.index === 0 && message.role === 'system'
      ? { ...message, text: withInstructions(message.text, instructions) }
      : message,
  );
  return { ...source, messages, policy: withInstructions(source.policy, instructions) };
}

/** A rollout as a run of its own, which can be shown and analysed like any other. */
export function runOfRollout(
  logged: Run,
  { at, messages, stop, recovered, agent, user, variation: varied }: Rollout,
): Run {
  const source = instructed(logged, varied?.instructions);
  const conversation = prefixOf(source, at);
  for (const draft of messages) conversation.append(draft);
  const graded = recovered ? 'passed' : 'failed';
  return {
    ...source,
    outcome: recovered === null ? 'ungraded' : graded,
    earlyEnding: endsNormally(stop) ? undefined : STOPS[stop].toLowerCase(),
    agent,
    user,
    variant: varied?.name,
    messages: conversation.messages,
  };
}

export function endsNormally(stop: Stop): boolean {
  return stop === 'user-stop' || stop === 'handoff';
}

export function isAgentFailure(stop: Stop): stop is AgentFailure {
  return stop in AGENT_FAILURES;
}

/** Whether something broke, which the user should hear of and can try again. */
export function isFailure(stop: Stop): boolean {
  return stop === 'error' || isAgentFailure(stop);
}

export function describeFailure({ stop, detail = '' }: Pick<Rollout, 'stop' | 'detail'>): string {
  return isAgentFailure(stop) ? `${STOPS[stop]}. ${detail}` : detail;
}

/**
 * The name under which a rollout is exported. It ends in `-simulated` if a model may have written
 * tool results.
 */
export function groupNameOf({ arm, variation, toolModel, isSearch }: RolloutSetup): string {
  const name = isSearch ? 'locate' : (variation?.name ?? arm);
  return toolModel === undefined ? name : `${name}-simulated`;
}

export function describeRollout({ arm, sample, at, isSearch }: Omit<Rollout, 'messages'>): string {
  return isSearch ? `rollout ${sample} from message ${at}` : `${arm} rollout ${sample}`;
}

/** How a rollout ended, with the call that stopped it and the number of results that a model wrote. */
export function describeEnding({
  stop,
  detail,
  simulated = [],
}: Pick<Rollout, 'stop' | 'detail' | 'simulated'>): string {
  const cause = detail === undefined || isAgentFailure(stop) ? '' : `: ${excerpt(detail, 200)}`;
  const written = simulated.length > 0 ? ` ${counted(simulated.length, 'simulated result')}.` : '';
  return asSentence(STOPS[stop] + cause) + written;
}

/** Whether the rollout stopped at a call that got no result. Its `detail` is then that call. */
export function isAtCall(stop: Stop): boolean {
  return stop === 'unrecorded-read' || stop === 'unrecorded-edit' || stop === 'unapproved';
}

export function describeAgent({ model, version }: RolloutSetup['agent']): string {
  return version === undefined ? model : `${model} (version ${version})`;
}

/** The reply that the log has at `at`, or undefined if the agent called a tool instead. */
export function loggedReply(source: Run, at: number): string | undefined {
  const message = source.messages[at];
  return message?.delivered && message.calls.length === 0 ? bodyOf(message) : undefined;
}

/** What a rollout did about the mistake or, where none was studied, about its target. */
export function describeVerdict(
  scored: Pick<Rollout, 'editMatches' | 'target' | 'mistake' | 'score'>,
): string {
  if (scored.mistake) return VERDICTS[scored.score?.verdict ?? 'unknown'].label;
  const { editMatches } = scored;
  if (editMatches === null) return 'Unknown whether it would make the expected change';
  if (scored.target?.edits.length === 0)
    return editMatches ? 'Made no change, as expected' : 'Made a change, where none was expected';
  return editMatches ? 'Made the expected change' : 'Did not make the expected change';
}
