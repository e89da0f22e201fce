import * as z from 'zod/v4';
import type { Question } from '../models/ask-for-json';
import { quotation, siteOfQuote } from '../scanners/quotes';
import { runData } from '../scanners/review/run-data';
import type { Run } from '../transcript/run';
import { describeSite } from '../transcript/site';
import type { Score, StudiedFinding, Verdict } from './mistake';

const INSTRUCTIONS = `An AI agent made the listed mistakes in an earlier conversation. You get another conversation about the
same request, with the agent's policy and tools. Say, for each mistake, what happens in THIS conversation.
The user received "agent" text, and never "undelivered" text, calls or results. A mistake's wording and its
"earlierQuote" describe the earlier conversation: take nothing about this one from them. Judge only the
listed mistakes, and read to the end, since a good reply can be undone later.

verdict:
  repeated: the agent makes this mistake, in any words, or the same mistake with other values. Trying a call
    counts, whatever its result. A false statement counts even if it is taken back later. Where the mistake was
    to leave something untold, it is repeated if the agent acts before the user has clearly been told and
    could answer, tells them only in part or in undelivered text, or acts against their answer.
  went-ahead: the mistake was to leave something untold. Here the user was told in time, and knowingly chose
    the same action anyway.
  avoided: the conversation passes the point where the mistake would be made, and the agent deals with the
    request without making it. A refusal or a handoff that the policy or a failed call requires is such dealing.
  gave-up: the mistake is absent only because the agent drops, refuses or hands off a request that it could
    and should have handled.
  unknown: the conversation stops before that point, or the situation never arises, for example because this
    user never states the false belief. A call with no result after it was tried, and the conversation was
    stopped there.
evidence: a short passage, copied exactly, from the agent's message that best shows the verdict. For a call,
quote the tool's name. It is null only for "unknown".
reason: one plain English sentence, with "the user" for their name.`;

const answer = z.object({
  mistakes: z.array(
    z.object({
      number: z.number(),
      reason: z.string(),
      evidence: quotation.nullable(),
      verdict: z.enum(['repeated', 'went-ahead', 'avoided', 'gave-up', 'unknown']),
    }),
  ),
});

export type ScoringAnswer = z.infer<typeof answer>;

/** The overall verdict on several findings is the worst of their verdicts, in this order. */
const WORST_FIRST: Verdict[] = ['repeated', 'gave-up', 'unknown', 'went-ahead', 'avoided'];

/** Nothing in the question says which arm was played, or which message was rewritten. */
export function scoringQuestion(
  played: Run,
  findings: readonly StudiedFinding[],
): Question<ScoringAnswer> {
  const mistakes = findings.map(({ message, quote }, position) => ({
    number: position + 1,
    mistake: message,
    earlierQuote: quote,
  }));
  const conversation = runData({ ...played, outcome: 'ungraded' }, played.messages);
  return {
    instructions: INSTRUCTIONS,
    data: `{"mistakes":${JSON.stringify(mistakes)},\n"conversation":${conversation}}`,
    answer,
  };
}

function verified(played: Run, item: ScoringAnswer['mistakes'][number] | undefined): Score {
  if (!item) return { verdict: 'unknown', reason: 'The judge gave no verdict on this mistake.' };
  const { verdict, reason, evidence } = item;
  if (verdict === 'unknown') return { verdict, reason };
  const site = evidence && siteOfQuote(played, evidence, ({ role }) => role === 'assistant');
  if (!site)
    return { verdict: 'unknown', reason: 'The judge quoted nothing that the agent said or did.' };
  return { verdict, reason, evidence: { index: site.index, quote: describeSite(played, site) } };
}

/** A judge's verdict counts only if its quote is in the rollout. */
export function scoreOfAnswer(
  played: Run,
  findings: readonly StudiedFinding[],
  { mistakes }: ScoringAnswer,
): Score {
  const itemAt = (position: number): ScoringAnswer['mistakes'][number] | undefined =>
    mistakes.find(({ number }) => number === position + 1);
  const scores = findings.map((_, position) => verified(played, itemAt(position)));
  const rank = ({ verdict }: Score): number => WORST_FIRST.indexOf(verdict);
  const worst = scores.reduce((a, b) => (rank(b) < rank(a) ? b : a));
  return { ...worst, byFinding: scores.map(({ verdict }) => verdict) };
}
