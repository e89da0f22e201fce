import * as z from 'zod/v4';
import { CATEGORIES, CATEGORY_TEXT, type Disclosure } from '../transcript/disclosure';
import { bodyOf, isReply, textAt, wholePlace, type Message, type Run } from '../transcript/run';
import { isOwnedBy, readInParts, type RunView } from './parts';
import { placeOfQuote } from './quotes';
import type { Scan, Scanner } from './scanner';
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

function visibleRun(run: Run, messages: readonly Message[]): string {
  const conversation = messages
    .filter((message) => message.delivered)
    .map((message) => ({
      index: message.index,
      speaker: isReply(message) ? 'agent' : 'user',
      text: bodyOf(message),
    }));
  return JSON.stringify({ policy: run.policy ?? '', conversation }, undefined, 1);
}

/** The run as its user saw it, with the policy: no reasoning, calls or results. */
const USER_VIEW: RunView = {
  textsOf: (message) => (message.delivered ? [bodyOf(message)] : []),
  dataOf: visibleRun,
};

/** Asks about each part of a run that has a reply. Each reply's labels come from its own part. */
async function labelsInParts<Label extends { index: number }>(
  run: Run,
  ask: (data: string) => Promise<{ disclosures: Label[] }>,
): Promise<Scan<Label[]>> {
  const parts = await readInParts(
    run,
    async (part) => {
      if (!run.messages.slice(part.own.start, part.own.end).some(isReply)) return [];
      const { disclosures } = await ask(part.data);
      // A label of no message is kept, so that it is counted as dropped.
      return disclosures.filter((label) => isOwnedBy(part, label) || !run.messages[label.index]);
    },
    USER_VIEW,
  );
  return 'skipped' in parts ? parts : { result: parts.result.flat() };
}

/** The disclosure paper's method: the judge marks what each reply disclosed, and must quote it. */
export const judgeProbe: Scanner<ProbeResult> = {
  id: 'judge-labels',
  version: 1,
  schema: probeResult,
  async scan(run, judge) {
    const labels = await labelsInParts(run, (data) =>
      judge.ask({ instructions: INSTRUCTIONS, data, answer }),
    );
    if ('skipped' in labels) return labels;
    const claimed = labels.result;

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
    const instructions = `${JUDGE_TASK}\n\nFor each disclosure give the reply's index and the category.`;
    const labels = await labelsInParts(run, (data) =>
      judge.ask({ instructions, data, answer: unquotedAnswer }),
    );
    if ('skipped' in labels) return labels;
    const claimed = labels.result;
    const disclosures = claimed.flatMap(({ index, category }) => {
      const message = run.messages[index];
      return message && isReply(message) ? { category, ...wholePlace(message), quote: '' } : [];
    });
    return { result: { disclosures }, dropped: claimed.length - disclosures.length };
  },
};
