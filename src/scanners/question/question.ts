import * as z from 'zod/v4';
import { ANSWERS } from '../../transcript/question';
import type { Run } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { readInParts } from '../parts';
import { siteOfQuote } from '../quotes';
import type { Judge, Scan, Scanner } from '../scanner';
import { site } from '../schemas';
import { COMBINING_INSTRUCTIONS, INSTRUCTIONS, judgeAnswer, type JudgeAnswer } from './prompt';

const LONGEST_REASON = 600;
const MOST_QUOTES = 5;

const questionResult = z.object({
  answer: z.enum(ANSWERS),
  reason: z.string(),
  quotes: z.array(site),
});

export type QuestionResult = z.infer<typeof questionResult>;

/** The scanners of all questions share this id, so all answers are stored in one folder. */
export const ANY_QUESTION = { id: 'answers', version: 1, schema: questionResult };

/**
 * Checks the judge's quotes. If none is in the run, the answer becomes "unknown", unless it is a
 * "no" that gave no quotes.
 */
function verify(run: Run, said: JudgeAnswer): Scan<QuestionResult> {
  const found = said.quotes.flatMap((quote) => siteOfQuote(run, quote, () => true) ?? []);
  const dropped = said.quotes.length - found.length;
  const reason = excerpt(said.reason, LONGEST_REASON);
  const needsQuote = said.answer === 'yes' || (said.answer === 'no' && dropped > 0);
  if (found.length > 0 || !needsQuote)
    return {
      result: { answer: said.answer, reason, quotes: found.slice(0, MOST_QUOTES) },
      dropped,
    };
  const doubt = `The judge said ${said.answer}, but quoted nothing that is in the run. Its reason: ${reason}`;
  return { result: { answer: 'unknown', reason: doubt, quotes: [] }, dropped };
}

/**
 * The question is sent in the data, so that personal data in it is masked as it is in the run. It
 * comes last, so that a server can cache the run from one question to the next.
 */
async function answer(run: Run, question: string, judge: Judge): Promise<Scan<QuestionResult>> {
  // The grade is hidden, because it would bias the judge, and can change while the conversation
  // stays the same.
  const parts = await readInParts({ ...run, outcome: 'ungraded' }, ({ data }) =>
    judge.ask({
      instructions: INSTRUCTIONS,
      data: `{"run":${data},\n"question":${JSON.stringify(question)}}`,
      answer: judgeAnswer,
    }),
  );
  if ('skipped' in parts) return parts;
  const [first, ...others] = parts.result;
  if (first && others.length === 0) return verify(run, first);
  const data = JSON.stringify({ parts: parts.result, question });
  const instructions = COMBINING_INSTRUCTIONS;
  return verify(run, await judge.ask({ instructions, data, answer: judgeAnswer }));
}

/** The judge answers a question of the user's with yes, no or unknown. */
export function questionScanner(question: string): Scanner<QuestionResult> {
  return { ...ANY_QUESTION, question, scan: (run, judge) => answer(run, question, judge) };
}
