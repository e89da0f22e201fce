import * as z from 'zod/v4';
import type { Question } from '../models/ask-for-json';
import { placeOfQuote, quotation } from '../scanners/quotes';
import { bodyOf, isUserTurn, type Run } from '../transcript/run';
import { learnedValueTest, spokenIn } from './brief';

const INSTRUCTIONS = `You get what a user and an AI agent said to each other. Write a brief from which an actor can play this user in a
new conversation, where the agent may say other things. Describe the user as they were BEFORE the first message.

points: short English sentences that address the actor as "you", in the order in which they came up. Cover:
- each thing that they came to get done, with their reasons, limits and preferences;
- each detail that they supplied themselves, such as a name, an id, a date or an amount, copied exactly;
- each thing that they believed or assumed about their situation, as "You believe ...". Keep it as they first
  held it, even if the agent corrected it, and give no hint of whether it is true.
Leave out all that they learned from the agent, even where they repeat it or act on it: values, names, options,
rules, corrections and outcomes. Leave out their agreement to the agent's proposals, their picks from its options
and their reactions to its news, since the actor must decide those afresh. Do keep a wish, a circumstance or a
belief of their own that such a turn reveals, worded without the agent's facts. Invent nothing.
source: a short passage, copied exactly from the user's message at that index, that shows the point.

manner: one sentence on the language in which they write, and their tone, such as "You write in Italian, tersely."`;

const HOW_TO_PLAY =
  'Say what you believe when it bears on your request. If the agent tells you something that you did not know, weigh it as this person would: you may change your mind, or go ahead.';

const answer = z.object({
  points: z.array(z.object({ source: quotation, text: z.string() })),
  manner: z.string(),
});

type Answer = z.infer<typeof answer>;

/**
 * The judge is sent no policy, calls or results, so the brief cannot leak facts that the user never
 * had.
 */
export function briefQuestion(run: Run): Question<Answer> {
  const lines = spokenIn(run).map((message) =>
    JSON.stringify({
      index: message.index,
      [isUserTurn(message) ? 'user' : 'agent']: bodyOf(message),
    }),
  );
  return { instructions: INSTRUCTIONS, data: `{"messages":[\n${lines.join(',\n')}\n]}`, answer };
}

/**
 * Builds the brief from the points that quote the user and have no value learned from the agent.
 * Undefined if no point is left.
 */
export function briefOfAnswer(run: Run, { points, manner }: Answer): string | undefined {
  const hasLearnedValue = learnedValueTest(run);
  const kept = points.filter(
    ({ source, text }) => placeOfQuote(run, source, isUserTurn) && !hasLearnedValue(text),
  );
  if (kept.length === 0) return undefined;
  const lines = [...kept.map(({ text }) => text), manner];
  return `${lines.join('\n')}\n\n${HOW_TO_PLAY}`;
}
