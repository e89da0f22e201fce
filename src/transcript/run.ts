import type { JsonObject } from './json';
import { memoize } from './memoize';
import type { Place } from './span';

export type Role = 'system' | 'user' | 'assistant' | 'tool';

/** The two sides of a conversation. Both may call tools. */
export type Party = 'user' | 'assistant';

export const TOOL_KINDS = ['read', 'edit', 'think', 'handoff', 'other'] as const;
export type ToolKind = (typeof TOOL_KINDS)[number];

export interface ToolTraits {
  kind: ToolKind;
  /** Groups of list arguments whose order has no effect. The lists of a group pair up by position. */
  unordered?: string[][] | undefined;
  /** Keys, at any depth of the arguments, that have no effect. */
  ignored?: string[] | undefined;
}

/** What is known about tools, by name. */
export type Domain = Readonly<Record<string, ToolTraits>>;

/** A use of a tool, whether it was made or only expected. */
export interface Action extends ToolTraits {
  name: string;
  arguments: JsonObject | undefined;
  /** Set when the kind was guessed from the tool's name and description. */
  kindIsGuess: boolean;
}

export interface ToolCall extends Action {
  id: string | undefined;
  /** The arguments as the log has them, which need not be valid JSON. */
  argumentsText: string;
  by: Party;
  /** The message that holds the call. */
  index: number;
  result?: { index: number; rejected: boolean };
}

export interface Message {
  index: number;
  role: Role;
  text: string;
  /** Where the text proper starts, after inline reasoning or a harness's prefix. */
  bodyStart: number;
  /** Whether the other party received the text. */
  delivered: boolean;
  /** Reasoning that the log keeps apart from the text. */
  reasoning: string | undefined;
  calls: ToolCall[];
  /** On a tool result, the call that it answers. */
  answers: ToolCall | undefined;
  /** The raw text that the model wrote or read, if `text` and `calls` were decoded from it. */
  verbatim: string | undefined;
  /**
   * True for a message outside the main conversation: a sub-agent's or a guardrail's work, or a
   * rewound turn.
   */
  isOutsideConversation: boolean | undefined;
  /** Set on a tool result that a model wrote in a rollout, and that no tool returned. */
  isSimulated: boolean | undefined;
}

export interface ToolSchema {
  name: string;
  description?: string | undefined;
  parameters?: JsonObject | undefined;
  /** What an MCP server says of its tool. */
  annotations?:
    { readOnlyHint?: boolean | undefined; destructiveHint?: boolean | undefined } | undefined;
}

export type Outcome = 'passed' | 'failed' | 'crashed' | 'ungraded';

/** How the program that ran the conversation behaved. */
export interface Harness {
  /** Whether calls are structured, or written as `Action:` in the agent's text. */
  callStyle: 'native' | 'react';
  deliversTextBesideCalls: boolean;
  runsFirstCallOnly: boolean;
  /** Runs with the same value start from the same environment state. */
  initialState: string | undefined;
}

export interface Participant {
  model?: string | undefined;
  temperature?: number | undefined;
  /** How hard a reasoning model was asked to think, such as `high`. */
  reasoningEffort?: string | undefined;
}

/** What the task's grader looks for. */
export interface Expectation<Step = Action> {
  actions: Step[];
  /** Text that a reply must contain. */
  answers: string[];
  /**
   * Whether the final state must equal the one that these actions produce, so that any other edit
   * fails the run.
   */
  isExact: boolean;
}

export type BenchmarkName = 'tau-bench' | 'tau2' | 'toolsandbox';

/**
 * The numbers of steps and of tool errors at which the benchmark fails a run, if the log records
 * them.
 */
export interface BenchmarkLimits {
  steps?: number | undefined;
  errors?: number | undefined;
}

export interface Run {
  /** The zero-based position of the run in its log. */
  position: number;
  /** The log's own name for the run. */
  id?: string | undefined;
  task?: string | undefined;
  /** True if the user named the task. Such a name alone identifies the task across logs. */
  isTaskNamedByUser?: boolean;
  trial?: number | undefined;
  /** The kind of service, such as `airline`. */
  domainName?: string | undefined;
  /** What the benchmark's own code needs to set the task up again. */
  benchmark?: { name: BenchmarkName; setup: JsonObject; limits?: BenchmarkLimits } | undefined;
  /** The prompt variant of a run that an experiment made. */
  variant?: string | undefined;
  /** For such a run, a hash of the policy as it was logged, before the variant added to it. */
  loggedPolicyHash?: string | undefined;
  outcome: Outcome;
  /** True if the user marked the outcome, so that it is not the log's grade. */
  isOutcomeSetByUser?: boolean;
  /** Why the run ended early, such as a cap or an error. */
  earlyEnding?: string | undefined;
  /** What the simulated user was told to do. */
  brief?: string | undefined;
  /**
   * Present if the user wrote the brief. Rollouts store the key to say which brief they used.
   * Briefs from Untold 0.1 have no key.
   */
  userBrief?: { key: string | undefined };
  policy?: string | undefined;
  expected: Expectation | undefined;
  tools: ToolSchema[];
  /** The user's settings for tools, which override what is known or guessed. */
  domain: Domain;
  harness: Harness;
  agent: Participant;
  user: Participant;
  messages: Message[];
}

export function bodyOf(message: Message): string {
  return message.text.slice(message.bodyStart);
}

export function wholePlace(message: Message): Place {
  return { index: message.index, start: message.bodyStart, end: message.text.length };
}

export function textAt(run: Run, place: Place): string {
  return run.messages[place.index]?.text.slice(place.start, place.end) ?? '';
}

export function isReply(message: Message): boolean {
  return message.role === 'assistant' && message.delivered;
}

export function isUserTurn(message: Message): boolean {
  return message.role === 'user' && message.delivered;
}

const END_MARK = /###(?:STOP|TRANSFER|OUT-OF-SCOPE)###/;

export function withoutEndMark(text: string): string {
  return text.replace(END_MARK, '');
}

/** Whether a simulated user has sent one of the benchmarks' marks for ending the run. */
export function endsConversation(message: Message): boolean {
  return message.role === 'user' && END_MARK.test(bodyOf(message));
}

export const repliesOf = memoize((run: Run): readonly Message[] => run.messages.filter(isReply));

export const callsOf = memoize((run: Run): readonly ToolCall[] =>
  run.messages.flatMap((message) => message.calls),
);

/**
 * Task ids collide across domains and versions, so the key also includes the brief, or else the
 * first user message.
 */
export function taskKeyOf(run: Run): string | undefined {
  if (run.task === undefined) return undefined;
  if (run.isTaskNamedByUser) return JSON.stringify([run.task]);
  const description = run.brief ?? run.messages.find(isUserTurn)?.text;
  return description === undefined ? undefined : JSON.stringify([run.task, description]);
}

export type RunName = Pick<Run, 'position' | 'id' | 'task' | 'isTaskNamedByUser' | 'trial'>;

export function nameOf({ position, id, task, isTaskNamedByUser, trial }: RunName): RunName {
  return { position, id, task, isTaskNamedByUser, trial };
}

export function runTitle(run: RunName): string {
  const ownName = run.id ?? `Run ${run.position}`;
  if (run.task === undefined) return ownName;
  // Runs that the user put into one task have no trial numbers to tell them apart.
  if (run.isTaskNamedByUser) return `${ownName} · task ${run.task}`;
  return run.trial === undefined ? `Task ${run.task}` : `Task ${run.task} · trial ${run.trial}`;
}
