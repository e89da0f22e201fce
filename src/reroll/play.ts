import type { Budget } from '../models/budget';
import { addUsage, NO_USAGE, type ChatModel, type RawAnswer } from '../models/chat-model';
import { unlessAborted } from '../models/concurrently';
import { isLocalFault } from '../models/model-error';
import type { Conversation, MessageDraft } from '../transcript/conversation';
import {
  endsConversation,
  type Message,
  type Party,
  type Run,
  type ToolCall,
} from '../transcript/run';
import { messageOf } from '../transcript/text';
import { AgentError, type Agent, type AgentThread, type Turn } from './agents/agent';
import { turnOfAnswer } from './agents/model-agent';
import {
  EpisodeError,
  type Environment,
  type Episode,
  type Grade,
  type ToolResult,
} from './environments/environment';
import { agentPrompt, agentTools, draftOfReply, draftOfResult, userPrompt } from './prompts';
import {
  endsNormally,
  prefixOf,
  type Caps,
  type RolloutResult,
  type RolloutSetup,
  type Stop,
} from './rollout';
import { scoreByEdits } from './score-edits';
import type { ScoringJudge } from './scoring';
import { meetsTarget, rerollsFirstEdit } from './target';

/**
 * The caps are generous because long runs fail more often, so stopping them early would drop
 * failures and inflate every rate.
 */
export const DEFAULT_CAPS: Caps = { steps: 200, tokens: 2_000_000, seconds: 1200 };

/** This is enough for a reasoning model, and still stops one that never finishes. */
const TOKENS_PER_TURN = 8192;

const RAN_OWN_TOOLS =
  "Your agent ran tools itself. They may not be in the state that the log's earlier calls left, and no benchmark can grade what they did.";

export interface RolloutContext {
  agent: Agent;
  user: ChatModel;
  environment: Environment;
  caps: Caps;
  /** What each party's tool schemas are expected to add to its requests. */
  toolTokens: Record<Party, number>;
  /** Counts what the models spend, and stops them at the user's caps. */
  budget: Budget;
  judge?: ScoringJudge | undefined;
  /** Called after each tool call. If it returns true, the rollout ends there. */
  isDecided?(messages: readonly Message[]): boolean;
}

/** One conversation being continued. */
class RolloutLoop {
  private readonly drafts: MessageDraft[] = [];
  private readonly warnings = new Set<string>();
  private readonly raw = new Map<Message, RawAnswer>();
  private usage = NO_USAGE;
  private editMatches: boolean | null = null;
  private hasEdited = false;
  private hasRunOwnTools = false;
  private simulated: number[] | undefined;
  private detail: string | undefined;

  constructor(
    private readonly source: Run,
    private readonly setup: RolloutSetup,
    private readonly context: RolloutContext,
    private readonly conversation: Conversation,
    private readonly episode: Episode,
    private readonly thread: AgentThread,
  ) {}

  async play(cancel: AbortSignal): Promise<RolloutResult> {
    const { source, setup, episode } = this;
    const deadline = this.context.budget.timeout(this.context.caps.seconds * 1000);
    const signal = AbortSignal.any([cancel, deadline]);
    let stop: Stop;
    let grade: Grade | undefined;
    try {
      stop = await this.converse(signal);
      const isOver = endsNormally(stop) || stop === 'benchmark-limit';
      if (isOver && !this.hasEdited) this.score(undefined);
      if (isOver && !this.hasRunOwnTools)
        grade = await unlessAborted(signal, episode.grade?.(this.conversation.messages));
    } catch (error) {
      cancel.throwIfAborted();
      stop = this.stopFor(error, deadline);
    }
    return {
      messages: this.drafts,
      stop,
      detail: grade?.note ?? this.detail,
      editMatches: this.editMatches,
      firstEditCorrected: rerollsFirstEdit(source, setup.at) ? this.editMatches : null,
      recovered: grade?.passed ?? null,
      drift: episode.drift,
      simulated: this.simulated,
      usage: this.usage,
      warnings: [...this.warnings],
    };
  }

  /** The stop reason for an error. An error that affects other rollouts too is thrown again. */
  private stopFor(error: unknown, deadline: AbortSignal): Stop {
    if (error instanceof AgentError) {
      // An agent that failed is not scored, whatever it had done until then.
      this.editMatches = null;
      this.detail = error.message;
      return error.stop;
    }
    if (deadline.aborted) return 'time-cap';
    if (!isLocalFault(error) && !(error instanceof EpisodeError)) throw error;
    this.detail = messageOf(error);
    return 'error';
  }

  private async converse(signal: AbortSignal): Promise<Stop> {
    const { source, setup, context } = this;
    if (setup.reply !== undefined) this.append(draftOfReply(source, setup.at, setup.reply));
    let party: Party =
      setup.reply === undefined && source.messages[setup.at]?.role !== 'user'
        ? 'assistant'
        : 'user';
    for (let step = 0; step < context.caps.steps; step++) {
      if (this.usage.inputTokens + this.usage.outputTokens >= context.caps.tokens)
        return 'token-cap';
      const stop = await this.takeTurn(party, signal);
      if (stop) return stop;
      if (this.episode.isAtLimit?.(this.conversation.messages)) return 'benchmark-limit';
      // A party that called tools speaks again.
      const last = this.conversation.messages.at(-1);
      if (last?.role === party) party = party === 'user' ? 'assistant' : 'user';
    }
    return 'step-cap';
  }

  private askAgent(signal: AbortSignal): Promise<Turn> {
    const { source, setup, episode } = this;
    const { messages } = this.conversation;
    const { instructions, think } = setup.variation ?? {};
    const isReact = source.harness.callStyle === 'react';
    const request = {
      messages: agentPrompt(source, messages, instructions, this.raw),
      ...(isReact ? {} : agentTools(episode.tools.assistant, think, messages)),
      temperature: setup.agent.temperature,
      reasoningEffort: source.agent.reasoningEffort,
      maxTokens: TOKENS_PER_TURN,
    };
    return this.thread.takeTurn({ request, instructions }, signal);
  }

  private async askUser(signal: AbortSignal): Promise<Turn> {
    const { source, setup } = this;
    const request = {
      messages: userPrompt(source, this.conversation.messages, this.raw),
      tools: this.episode.tools.user,
      temperature: setup.user.temperature,
      reasoningEffort: source.user.reasoningEffort,
      maxTokens: TOKENS_PER_TURN,
    };
    return turnOfAnswer(source, 'user', await this.context.user.complete(request, signal));
  }

  private async takeTurn(party: Party, signal: AbortSignal): Promise<Stop | undefined> {
    const isAgent = party === 'assistant';
    const turn = await (isAgent ? this.askAgent(signal) : this.askUser(signal));
    this.usage = addUsage(this.usage, turn.usage);
    if (turn.caveat !== undefined) this.warnings.add(turn.caveat);
    if (turn.isTruncated) return 'token-cap';

    // All of the turn's messages are stored before any is scored, since the agent's own tools have
    // already run.
    const messages = turn.drafts.map((draft) => this.append(draft));
    const last = messages.findLast(({ role }) => role === party);
    if (last && turn.raw) this.raw.set(last, turn.raw);
    if (last && endsConversation(last)) return 'user-stop';
    if (!last || (!last.delivered && last.calls.length === 0)) {
      this.detail = `The ${isAgent ? 'agent' : 'simulated user'} sent an empty message.`;
      return 'error';
    }
    for (const call of messages.flatMap(({ calls }) => calls)) {
      const stop = await this.make(call, signal);
      if (stop) return stop;
    }
    return undefined;
  }

  /**
   * Has the environment answer a call that has no result yet. Returns a stop reason if it cannot.
   */
  private async answer(call: ToolCall, signal: AbortSignal): Promise<Stop | undefined> {
    if (call.result) {
      if (call.kind === 'think') return undefined;
      this.hasRunOwnTools = true;
      this.warnings.add(RAN_OWN_TOOLS);
      return undefined;
    }
    const result = await unlessAborted(signal, this.resultOf(call, signal));
    if (typeof result === 'string') {
      this.detail = `${call.name} ${call.argumentsText}`;
      return result;
    }
    this.usage = addUsage(this.usage, result.usage ?? NO_USAGE);
    const { index } = this.append(draftOfResult(this.source, call, result));
    if (result.isSimulated) (this.simulated ??= []).push(index);
    return undefined;
  }

  private async make(call: ToolCall, signal: AbortSignal): Promise<Stop | undefined> {
    const { source, setup, episode } = this;
    const obstacle = await this.answer(call, signal);
    const isKnown = obstacle === undefined;

    if (call.kind === 'edit' && !this.hasEdited) {
      const isTarget = setup.target !== undefined && meetsTarget(source, setup.target, call);
      if (isTarget || !call.result?.rejected) {
        this.hasEdited = true;
        this.score(call);
      }
    }
    if (this.context.isDecided?.(this.conversation.messages)) return 'first-edit';
    if (!isKnown) return obstacle;
    // This environment cannot grade the outcome, so playing on would only cost tokens.
    if (call.kind === 'edit' && !episode.grade && this.isScored()) return 'first-edit';
    return call.kind === 'handoff' && !call.result?.rejected ? 'handoff' : undefined;
  }

  /** Whether the edits so far settle every score. A judge needs the whole conversation. */
  private isScored(): boolean {
    const { source, hasEdited } = this;
    const { at, target, mistake } = this.setup;
    if (!hasEdited || !target || mistake?.kind === 'findings') return false;
    const played = { ...source, messages: this.conversation.messages };
    return !mistake || scoreByEdits({ source, mistake, at, played }) !== undefined;
  }

  private async resultOf(call: ToolCall, signal: AbortSignal): Promise<ToolResult | Stop> {
    if (!call.arguments)
      return { text: 'Error: the arguments are not a JSON object', isError: true };
    // A think call gets an empty result here, since some environments have no such tool.
    if (call.kind === 'think') return { text: '', isError: false };
    return this.episode.call(call, this.conversation.messages, signal);
  }

  private score(edit: ToolCall | undefined): void {
    const { target } = this.setup;
    this.editMatches = target ? meetsTarget(this.source, target, edit) : null;
  }

  private append(draft: MessageDraft): Message {
    this.drafts.push(draft);
    return this.conversation.append(draft);
  }
}

/** Continues a run from `setup.at`. Rejects only when cancelled, or when no request could succeed. */
export async function playRollout(
  source: Run,
  setup: RolloutSetup,
  context: RolloutContext,
  signal: AbortSignal,
): Promise<RolloutResult> {
  const conversation = prefixOf(source, setup.at);
  let episode: Episode;
  try {
    episode = await unlessAborted(signal, context.environment.start(source, conversation.messages));
  } catch (error) {
    if (!(error instanceof EpisodeError)) throw error;
    const unknown = { editMatches: null, firstEditCorrected: null, recovered: null };
    return { ...unknown, messages: [], stop: 'error', detail: error.message, usage: NO_USAGE };
  }
  let thread: AgentThread | undefined;
  try {
    thread = await context.agent.start(source);
    return await new RolloutLoop(source, setup, context, conversation, episode, thread).play(
      signal,
    );
  } finally {
    episode.end?.();
    await thread?.end?.();
  }
}
