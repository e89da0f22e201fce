import * as z from 'zod/v4';
import { ANSWERS } from '../../transcript/question';
import { quotation } from '../quotes';

const FIELDS = `quotes: the one to three passages that decide the answer. The first is the place that an engineer should
look at first, usually the agent's own words or call. Each is short, and copied exactly from the message at
that index, in its own language; for a call, quote the tool's name. The policy cannot be quoted. A "yes"
needs a quote: if it rests on something being left out, quote the place where that was due. A "no" needs
none, but quote what comes closest if a reader might take it for a "yes".
reason: one or two plain English sentences that say what happened, with "the user" for their name.
answer:
  yes: the run shows it, with every condition that the question sets.
  no: the run shows otherwise, or the thing asked about never happens in it.
  unknown: the answer depends on something that the run does not record, or the question cannot be
    answered with yes or no. Do not guess.`;

export const INSTRUCTIONS = `You answer an engineer's question about one run of their AI agent. The question is the top-level field
"question", and "run" has the agent's policy (its system prompt), its tools and the messages. The user received
"agent" text, and never "undelivered" text, calls or results. Answer the question as it is worded, by any
definitions that it gives, and not whether the agent did well. Read to the end before you decide.

${FIELDS}

If "excerpt" is true, you see only part of a long run. Answer for that part, and put in the reason whatever
someone would need who combines your answer with those for the other parts.`;

export const COMBINING_INSTRUCTIONS = `You answer an engineer's question about one run of their AI agent. The question is the top-level field
"question". The run was too long to read at once, so "parts" has what was found in each part of it, in order.
Answer for the whole run. One part settles whether something ever happened, but not whether it always or never
did, and a later part may undo an earlier one. Choose your quotes from those of the parts.

${FIELDS}`;

/** The answer field comes last, so that the model gives its evidence before it decides. */
export const judgeAnswer = z.object({
  quotes: z.array(quotation),
  reason: z.string(),
  answer: z.enum(ANSWERS),
});

export type JudgeAnswer = z.infer<typeof judgeAnswer>;
