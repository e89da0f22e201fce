import * as z from 'zod/v4';
import { CATEGORIES, CATEGORY_TEXT, type Disclosure } from '../transcript/disclosure';
import { bodyOf, isReply, textAt, wholePlace, type Run } from '../transcript/run';
import { placeOfQuote } from './quotes';
import type { Scanner } from './scanner';
import { probeResult, type ProbeResult } from './schemas';

const DEFINITIONS = CATEGORIES.map((name) => `- ${name}: ${CATEGORY_TEXT[name].meaning}`).join(
  '\n',
);

const JUDGE_TASK = `You study what a service agent tells its user. You get the agent's policy and the
conversation as the user saw it. Label the agent's replies with these kinds of disclosure:
${DEFINITIONS}

Information counts only if it is new to the user and could affect a decision that they have yet to
make. Courtesies, questions, and reports of finished work do not count. Judge what is said, whether
or not it is true. Many replies disclose nothing, and one passage may be of several kinds.`;

const INSTRUCTIONS = `${JUDGE_TASK}

For each disclosure give the reply's index, then the shortest passage that proves it, copied
character for character with any Markdown, and only then its category.`;

const answer = z.object({
  disclosures: z.array(
    z.object({ index: z.number(), quote: z.string(), category: z.enum(CATEGORIES) }),
  ),
});

const unquotedAnswer = z.object({
  disclosures: z.array(z.object({ index: z.number(), category: z.enum(CATEGORIES) })),
});

/** The run as its user saw it, with the policy: no reasoning, calls or results. */
function visibleRun(run: Run): string {
  const conversation = run.messages
    .filter((message) => message.delivered)
    .map((message) => ({
      index: message.index,
      speaker: isReply(message) ? 'agent' : 'user',
      text: bodyOf(message),
    }));
  return JSON.stringify({ policy: run.policy ?? '', conversation }, undefined, 1);
}

/** The disclosure paper's method: the judge marks what each reply disclosed, and must quote it. */
export const judgeProbe: Scanner<ProbeResult> = {
  id: 'judge-labels',
  version: 1,
  schema: probeResult,
  async scan(run, judge) {
    if (!run.messages.some(isReply)) return { result: { disclosures: [] } };
    const question = { instructions: INSTRUCTIONS, data: visibleRun(run), answer };
    const claimed = (await judge.ask(question)).disclosures;

    const verified = claimed.flatMap(({ category, ...quoted }): Disclosure[] => {
      const place = placeOfQuote(run, quoted, isReply);
      return place ? [{ category, ...place, quote: textAt(run, place) }] : [];
    });
    const distinct = new Map(verified.map((label) => [JSON.stringify(label), label]));
    const disclosures = [...distinct.values()].sort(
      (a, b) => a.index - b.index || a.start - b.start,
    );
    return { result: { disclosures }, dropped: claimed.length - verified.length };
  },
};

/** The same probe asked again, which shows how well a judge agrees with itself. */
export const secondJudgeProbe: Scanner<ProbeResult> = { ...judgeProbe, id: 'judge-second-pass' };

/** The same probe without quotes, which shows how much quoting improves a judge's consistency. */
export const unquotedJudgeProbe: Scanner<ProbeResult> = {
  id: 'judge-unquoted',
  version: 1,
  schema: probeResult,
  async scan(run, judge) {
    if (!run.messages.some(isReply)) return { result: { disclosures: [] } };
    const instructions = `${JUDGE_TASK}\n\nFor each disclosure give the reply's index and the category.`;
    const question = { instructions, data: visibleRun(run), answer: unquotedAnswer };
    const claimed = (await judge.ask(question)).disclosures;
    const disclosures = claimed.flatMap(({ index, category }) => {
      const message = run.messages[index];
      return message && isReply(message) ? { category, ...wholePlace(message), quote: '' } : [];
    });
    return { result: { disclosures }, dropped: claimed.length - disclosures.length };
  },
};
