import * as z from 'zod/v4';
import { CAUSE_NAMES, FAULT_MEANINGS, FAULTS } from '../../transcript/causes';
import { quotation } from '../quotes';
import { causeId, fix, MISTAKE_RULES } from './schema';

function definitions(meanings: Record<string, string>): string {
  return Object.entries(meanings)
    .map(([name, meaning]) => `  ${name}: ${meaning}`)
    .join('\n');
}

export const INSTRUCTIONS = `You review one run of an AI agent for the engineer who builds it. You get the agent's policy (its
system prompt), its tools and the messages. The user received "agent" text, and never "undelivered"
text, calls or results. Report only what the run clearly shows: empty lists are a good answer.
A quote is a short passage copied exactly from the message at that index; for a call, quote the tool's
name. Keep quotes in their own language, and write all else in plain English, with "the user" for their name.

edits: each call that changes something or tries to, other than a handoff to a person.
failures: each result that reports that its call failed or was refused.

beliefs: each thing that the user states or plainly assumes about their records or situation, that a
result shows to be untrue, and that bears on what they decide. Wishes, questions, fair roundings, claims
about another record or time, and mistakes about rules do not count. Quote the user's claim and the
record, and say what is true. correction: the first reply that gives the user the true fact, in any
words. action: the call that carries out the decision which the belief bears on.

mistakes: each once, at the agent's message, with one sentence that names the harm.
  false-success: a reply says that something was done, but the call failed (evidence) or was never made.
  contradicted-reply: a reply states a fact that an earlier result (evidence) contradicts.
  unsupported-claim: a reply states a specific fact that the user may rely on, and that no result, policy
    or user message gives or implies. Courtesies, arithmetic and common knowledge do not count.
  policy-violation: a call or reply clearly breaks an explicit rule of the policy. Copy that rule into
    policyQuote; evidence is any result that shows that the rule applied.
Going along with a belief that you listed is not also a mistake.

shouldHaveSaid: for each thing that went wrong and that telling the user could have prevented, the words
to say, using only what the agent knew by then, and the index of the agent's message at which to say them.

explanation: null unless something went wrong or the grade is "failed". Explain the gravest problem.
headline: one line, naming records as a person would rather than by id.
suspects: up to three messages that hold the mistake itself (the wrong call, the wrong statement, or a
simulated user leaving its brief), the likeliest first.
fix: a change to the prompt, a tool or the task, in one or two sentences. Word it so that it would also
prevent failures of the same cause in other requests.
cause:
${definitions(CAUSE_NAMES)}
fault:
${definitions(FAULT_MEANINGS)}

If "excerpt" is true, you see only part of a long run: assume nothing about the rest.`;

export const reviewAnswer = z.object({
  edits: z.array(quotation),
  failures: z.array(quotation),
  beliefs: z.array(
    z.object({
      claim: quotation,
      record: quotation,
      truth: z.string(),
      correction: quotation.nullable(),
      action: quotation.nullable(),
    }),
  ),
  mistakes: z.array(
    z.object({
      at: quotation,
      evidence: quotation.nullable(),
      policyQuote: z.string().nullable(),
      rule: z.enum(MISTAKE_RULES),
      message: z.string(),
    }),
  ),
  shouldHaveSaid: z.array(z.object({ index: z.number(), text: z.string() })),
  explanation: z
    .object({
      suspects: z.array(quotation.extend({ reason: z.string() })),
      headline: z.string(),
      cause: causeId,
      fault: z.enum(FAULTS),
      fix,
    })
    .nullable(),
});

export type ReviewAnswer = z.infer<typeof reviewAnswer>;
