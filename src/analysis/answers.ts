import { ANY_QUESTION } from '../scanners/question/question';
import type { Answer } from '../transcript/question';
import { describeSite, type Site } from '../transcript/site';
import { excerpt } from '../transcript/text';
import type { LoadedRun } from './loaded-run';

const LONGEST_QUOTE = 300;

/** A judge's answer to a question about one run, with the user's own answer if they gave one. */
export interface RunAnswer {
  question: string;
  /** The user's answer if they gave one, or else the judge's. */
  answer: Answer;
  judgeAnswer: Answer;
  userAnswer: 'yes' | 'no' | undefined;
  /** The judge's reason and quotes. */
  reason: string;
  quotes: (Site & { text: string })[];
  judge: string;
  createdAt: string;
  /** The hash of the conversation that the answers are about. */
  conversation: string;
}

/** The answer to each question that has been asked of the run as it is now. */
export function answersOf(loaded: LoadedRun): RunAnswer[] {
  return loaded.resultsByQuestion(ANY_QUESTION).map(([question, result]) => {
    const conversation = result.runState?.conversation ?? '';
    const own = loaded
      .userLabels()
      .filter((label) => label.kind === 'answer')
      .find((label) => label.question === question && label.conversation === conversation);
    const userAnswer = own?.value ?? undefined;
    const { answer: judgeAnswer, reason, judge, createdAt } = result;
    const quotes = result.quotes.map((site) => ({
      ...site,
      text: excerpt(describeSite(loaded.run, site), LONGEST_QUOTE),
    }));
    const answer = userAnswer ?? judgeAnswer;
    return {
      question,
      answer,
      judgeAnswer,
      userAnswer,
      reason,
      quotes,
      judge,
      createdAt,
      conversation,
    };
  });
}
