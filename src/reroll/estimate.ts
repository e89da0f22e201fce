import { addUsage, NO_USAGE, type Usage } from '../models/chat-model';
import { tokensOfMessage, tokensOfMessages, tokensOfText } from '../models/token-estimate';
import { ASSUMED, smallestDetectable } from '../stats/clustered';
import { fisherP, SIGNIFICANCE } from '../stats/fisher';
import { tookEffect } from '../transcript/edits';
import { endsConversation, type Message, type Run } from '../transcript/run';
import { counted, percent } from '../transcript/text';
import { isOwn } from './agents/agent';
import type { RolloutContext } from './play';
import { agentPrompt, userPrompt } from './prompts';
import type { RolloutSetup } from './rollout';

type Continuation = Pick<RolloutSetup, 'at' | 'reply' | 'target' | 'mistake' | 'variation'>;

/**
 * The logged messages that a rollout would play again. If the environment cannot grade, they end at
 * the scored edit.
 */
function messagesAhead(
  { messages }: Run,
  { at, reply, target, mistake }: Continuation,
  { environment }: RolloutContext,
): Message[] {
  // A given reply replaces a logged reply. If the logged message is a call, the reply is inserted
  // before it.
  const replaces = reply !== undefined && messages[at]?.calls.length === 0;
  const ahead = messages
    .slice(replaces ? at + 1 : at)
    .filter(({ isOutsideConversation }) => !isOutsideConversation);
  if (mistake?.kind === 'findings') return ahead;
  const edit = ahead.findIndex(
    ({ index, calls }) => index >= (mistake?.index ?? at) && calls.some(tookEffect),
  );
  return environment.basis === 'attempt' && target && edit >= 0 ? ahead.slice(0, edit + 1) : ahead;
}

/** What a rollout would use if it went as the log did. Each request repeats its party's prompt and tools. */
export function expectedUsage(source: Run, from: Continuation, context: RolloutContext): Usage {
  const prefix = source.messages.slice(0, from.at);
  const reply = from.reply === undefined ? 0 : tokensOfMessage({ text: from.reply });
  const agentView = agentPrompt(source, prefix, from.variation?.instructions);
  const prompts = {
    assistant: tokensOfMessages(agentView) + context.toolTokens.assistant + reply,
    user: tokensOfMessages(userPrompt(source, prefix)) + context.toolTokens.user + reply,
  };

  const ahead = messagesAhead(source, from, context);
  let usage = NO_USAGE;
  for (const message of ahead) {
    const { role, delivered, answers, reasoning = '' } = message;
    const size = tokensOfMessage(message);
    if (role === 'user' || (role === 'assistant' && !isOwn(context.agent.identity))) {
      const outputTokens = size + tokensOfText(reasoning);
      usage = addUsage(usage, { requests: 1, inputTokens: prompts[role], outputTokens });
    }
    const party = role === 'user' || answers?.by === 'user' ? 'user' : 'assistant';
    prompts[party] += size;
    if (delivered) prompts[party === 'user' ? 'assistant' : 'user'] += size;
  }

  // If the log ends on the agent's reply, the simulated user needs one more request to end the
  // conversation.
  const last = ahead.at(-1);
  const isOpen = !last || (last.role === 'assistant' && last.delivered && !endsConversation(last));
  if (isOpen || usage.requests === 0)
    usage = addUsage(usage, { requests: 1, inputTokens: prompts.user, outputTokens: 0 });
  return addUsage(usage, context.environment.expectedUsage?.(source, ahead) ?? NO_USAGE);
}

/**
 * Says how many rollouts must succeed to show a difference on one run. That result would not extend
 * to other runs.
 */
export function describePowerOnOneRun(samples: number): string {
  const control = { yes: 0, no: samples };
  for (let yes = 1; yes <= samples; yes++) {
    if (fisherP({ yes, no: samples - yes }, control) < SIGNIFICANCE)
      return `If the logged reply always fails, fixing ${yes} of ${samples} would show a real difference.`;
  }
  return `With ${counted(samples, 'rollout')} of each, no difference could be told from chance. That takes at least 4.`;
}

export function describePower(rolloutsPerArm: number, tasks: number): string {
  const gain = smallestDetectable(rolloutsPerArm, tasks);
  if (gain === null)
    return `With ${counted(tasks, 'task')}, no difference could be told from chance.`;
  return `The smallest detectable gain is about ${Math.round(100 * gain)} points, from a rate of ${percent(ASSUMED.controlRate)}.`;
}
