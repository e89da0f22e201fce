import type { ChatRequest, RawAnswer, Usage } from '../../models/chat-model';
import type { MessageDraft } from '../../transcript/conversation';
import type { Run } from '../../transcript/run';
import type { AgentFailure, RolloutSetup } from '../rollout';

export interface TurnRequest {
  /** What a model in the agent's place would be sent. */
  request: ChatRequest;
  /** What an experiment's variant added to the system message. */
  instructions?: string | undefined;
}

/** What a party did when it was asked once. */
export interface Turn {
  /** Its new messages, with the results of any calls that it ran itself. */
  drafts: MessageDraft[];
  /** Its last message as it wrote it, to be sent back in later requests. */
  raw?: RawAnswer | undefined;
  usage: Usage;
  isTruncated: boolean;
  caveat?: string | undefined;
}

/** An agent's side of one rollout. */
export interface AgentThread {
  /** Rejects with an `AgentError` or a `ModelError`, or with the signal's reason. */
  takeTurn(request: TurnRequest, signal: AbortSignal): Promise<Turn>;
  /** Ends whatever the thread started. */
  end?(): Promise<void>;
}

/** Whoever takes the agent's turns in a rollout: a model, or the user's own program. */
export interface Agent {
  /** Stored with each rollout. Rollouts are samples of one agent only if all of this is the same. */
  readonly identity: RolloutSetup['agent'];
  start(source: Run): Promise<AgentThread>;
}

/** The user's own agent failed in one rollout. The others can go on. */
export class AgentError extends Error {
  constructor(
    readonly stop: AgentFailure,
    message: string,
  ) {
    super(message);
  }
}

/** Whether the agent is the user's own, which chooses its own model and pays for it. */
export function isOwn({ address }: Agent['identity']): boolean {
  return address !== undefined;
}
