import { isLoopback } from '../models/endpoint';
import type { OwnAgent } from '../reroll/agents/own-agent';

/** What the user agrees to before their own agent is started or sent anything. */
export function describeAgentRisk({ identity, url, choice }: OwnAgent): string {
  const action = url
    ? `This sends the log's conversations, with nothing masked, to your agent at ${url.origin}${isLoopback(url) ? '' : ', which is not on this machine'}.`
    : `This starts your agent (${identity.model}) in ${choice.folder}, with your environment variables, and gives it the log's conversations with nothing masked.`;
  return `${action} Its tools may be real: Untold cannot stop a call that the agent runs itself, and each rollout may repeat it. What the agent spends is not in the estimate or under any cap.`;
}

/** Tells the user which stored rollouts of their agent are reused. */
export function describeAgentVersion({ identity, choice }: OwnAgent): string {
  const { version = '' } = identity;
  return choice.version === undefined
    ? `Your agent may have changed, so no stored rollout is reused. To resume this work later with the same code, give --agent-version ${version} (untold.agentVersion in VS Code).`
    : `Stored rollouts of your agent's version ${version} are reused. If it has changed since, give it a new version.`;
}
