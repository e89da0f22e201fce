import type { ChatRequest, RawAnswer, Usage } from '../../models/chat-model';
import type { MessageDraft } from '../../transcript/conversation';
import type { Run } from '../../transcript/run';
import type { AgentFailure, RolloutSetup } from '../rollout';

export interface TurnRequest {
  /** The request that would be sent if a model played the agent. */
  request: ChatRequest;
  /** What an experiment's variant added to the system message. */
  instructions?: string | undefined;
}

/** What the agent or the user produced in one turn. */
export interface Turn {
  /** Its new messages, with the results of any calls that it ran itself. */
  drafts: MessageDraft[];
  /** The last message as the server returned it, which is sent back in later requests. */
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

/** Takes the agent's turns in a rollout. It is a model, or the user's own program. */
export interface Agent {
  /** This is stored with each rollout. Rollouts are pooled only if their identities are equal. */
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
