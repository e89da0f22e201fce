import { isOwnedBy, readInParts, type RunPart } from '../parts';
import type { Scanner } from '../scanner';
import { INSTRUCTIONS, reviewAnswer } from './prompt';
import { reviewResult, type ReviewResult } from './schema';
import { verifyAnswer } from './verify';

type Part = ReturnType<typeof verifyAnswer>;

/**
 * Keeps only the items in a part's own messages, since its neighbours report those in the overlap.
 */
function ownShare({ result, dropped }: Part, part: RunPart): Part {
  const isOwn = (item: { index: number }): boolean => isOwnedBy(part, item);
  // A mistake without evidence claims that a source or a call is missing. Only a part that includes
  // the start of the run can know that.
  const mistakes = result.mistakes.filter(
    ({ site, evidence }) => isOwn(site) && (part.seesStart || evidence),
  );
  const share = {
    ...result,
    edits: result.edits.filter(isOwn),
    failures: result.failures.filter(isOwn),
    beliefs: result.beliefs.filter(({ claim, evidence }) =>
      isOwn(claim.index > evidence.index ? claim : evidence),
    ),
    mistakes,
    shouldHaveSaid: result.shouldHaveSaid.filter(isOwn),
    explanation: result.explanation?.suspects.some(isOwn) ? result.explanation : undefined,
  };
  return { result: share, dropped };
}

function merge(parts: readonly Part[]): Part {
  const results = parts.map(({ result }) => result);
  const result = {
    edits: results.flatMap(({ edits }) => edits),
    failures: results.flatMap(({ failures }) => failures),
    beliefs: results.flatMap(({ beliefs }) => beliefs),
    mistakes: results.flatMap(({ mistakes }) => mistakes),
    shouldHaveSaid: results.flatMap(({ shouldHaveSaid }) => shouldHaveSaid),
    explanation: results.find(({ explanation }) => explanation)?.explanation,
    parts: parts.length,
  };
  return { result, dropped: parts.reduce((sum, { dropped }) => sum + dropped, 0) };
}

/** The judge reads a whole run, with its tool calls and results, and says what went wrong. */
export const reviewScanner: Scanner<ReviewResult> = {
  id: 'reviews',
  version: 1,
  schema: reviewResult,
  async scan(run, judge) {
    if (!run.messages.some(({ role }) => role === 'assistant')) return merge([]);
    const parts = await readInParts(run, async (part) => {
      const question = { instructions: INSTRUCTIONS, data: part.data, answer: reviewAnswer };
      return ownShare(verifyAnswer(run, await judge.ask(question)), part);
    });
    return 'skipped' in parts ? parts : merge(parts.result);
  },
};
