import { hasFault } from '../../models/model-error';
import type { Run } from '../../transcript/run';
import type { Span } from '../../transcript/span';
import { inTurn, type Judge, type Scanner } from '../scanner';
import { INSTRUCTIONS, reviewAnswer } from './prompt';
import { runData } from './run-data';
import { reviewResult, type ReviewResult } from './schema';
import { verifyAnswer } from './verify';

/** About 100,000 tokens. A longer run is split without first being sent whole. */
const MOST_CHARACTERS_A_REQUEST = 400_000;
/** A longer run is skipped, so that no one run costs a fortune. */
const MOST_CHARACTERS_A_RUN = 4_000_000;
/** Fewer messages than this show too little to judge. */
const FEWEST_MESSAGES_A_PART = 6;
/** A part also shows this share of its length on each side, so that a nearby correction is seen. */
const OVERLAP = 0.25;

type Part = ReturnType<typeof verifyAnswer>;

class TooLong extends Error {}

function lengthOf({ messages }: Run): number {
  const texts = messages.flatMap(({ text, calls }) => [
    text,
    ...calls.map((call) => call.argumentsText),
  ]);
  return texts.reduce((sum, text) => sum + text.length, 0);
}

/** Keeps what lies in a part's own messages, since its neighbours report what lies in the overlap. */
function ownShare({ result, dropped }: Part, own: Span, seesStart: boolean): Part {
  const isOwn = ({ index }: { index: number }): boolean => index >= own.start && index < own.end;
  // A source or a call may lie before the part, so only a part that sees the start can say there is none.
  const mistakes = result.mistakes.filter(
    ({ site, evidence }) => isOwn(site) && (seesStart || evidence),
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

/** Reviews a range of messages in one request or, if the model has no room for that, in halves. */
async function reviewRange(run: Run, own: Span, judge: Judge): Promise<Part[]> {
  const length = own.end - own.start;
  const margin = Math.ceil(length * OVERLAP);
  const from = Math.max(0, own.start - margin);
  const data = runData(run, run.messages.slice(from, own.end + margin));
  try {
    if (data.length <= MOST_CHARACTERS_A_REQUEST) {
      const answer = await judge.ask({ instructions: INSTRUCTIONS, data, answer: reviewAnswer });
      return [ownShare(verifyAnswer(run, answer), own, from === 0)];
    }
  } catch (error) {
    if (!hasFault(error, 'context')) throw error;
  }
  if (length < 2 * FEWEST_MESSAGES_A_PART) throw new TooLong();
  const middle = own.start + Math.ceil(length / 2);
  const halves = await inTurn([
    () => reviewRange(run, { start: own.start, end: middle }, judge),
    () => reviewRange(run, { start: middle, end: own.end }, judge),
  ]);
  return halves.flat();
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
    if (lengthOf(run) > MOST_CHARACTERS_A_RUN)
      return { skipped: 'The run has over 4 million characters, the most that a review takes.' };
    try {
      return merge(await reviewRange(run, { start: 0, end: run.messages.length }, judge));
    } catch (error) {
      if (!(error instanceof TooLong)) throw error;
      return { skipped: 'The run is too long for the model, even in parts.' };
    }
  },
};
