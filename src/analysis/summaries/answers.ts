import { agreementOf, kappa } from '../../stats/kappa';
import type { AnswerLabel } from '../../store/user-labels';
import { ANSWERS, type Answer } from '../../transcript/question';
import { counted } from '../../transcript/text';
import type { RunAnswer } from '../answers';
import type { Verdict } from '../user-labels';

/** Kappa is not shown for fewer answers than this, because it would be unreliable. */
const FEWEST_FOR_KAPPA = 10;

export function countAnswers(answers: readonly RunAnswer[]): Record<Answer, number> {
  const count = (wanted: Answer): number =>
    answers.filter(({ answer }) => answer === wanted).length;
  return { yes: count('yes'), no: count('no'), unknown: count('unknown') };
}

/** As in `Of 40 runs: 3 yes, 6 no, 1 unknown, 30 not asked.` */
export function describeAnswers(answers: readonly RunAnswer[], runs: number): string {
  const counts = countAnswers(answers);
  const parts = ANSWERS.map((answer) => `${counts[answer]} ${answer}`);
  if (answers.length < runs) parts.push(`${runs - answers.length} not asked`);
  return `Of ${counted(runs, 'run')}: ${parts.join(', ')}.`;
}

/**
 * Describes how often the user's answer agreed with the judge's. Undefined until the user has given
 * an answer.
 */
export function describeAnswerAgreement(answers: readonly RunAnswer[]): string | undefined {
  const labelled = answers.filter(({ userAnswer }) => userAnswer !== undefined);
  if (labelled.length === 0) return undefined;
  const decided = labelled.filter(({ judgeAnswer }) => judgeAnswer !== 'unknown');
  const counts = agreementOf(
    decided.map(({ judgeAnswer, userAnswer }) => [judgeAnswer === 'yes', userAnswer === 'yes']),
  );
  const { both, onlyFirst, onlySecond, neither } = counts;
  const sentences: string[] = [];
  if (decided.length > 0) {
    const value = decided.length >= FEWEST_FOR_KAPPA ? kappa(counts) : null;
    const details = [
      both + onlyFirst > 0 && `yes: ${both} of ${both + onlyFirst}`,
      neither + onlySecond > 0 && `no: ${neither} of ${neither + onlySecond}`,
      value !== null && `kappa ${value.toFixed(2)}`,
    ].filter(Boolean);
    sentences.push(
      `You agreed with ${both + neither} of the ${counted(decided.length, 'answer')} that you checked (${details.join('; ')}).`,
    );
  }
  const undecided = labelled.length - decided.length;
  if (undecided > 0)
    sentences.push(`You answered ${counted(undecided, 'run')} that the judge left unknown.`);
  return sentences.join(' ');
}

/** The label that stores the user's own answer. Null takes it back. */
export function labelWithAnswer(
  { question, conversation }: RunAnswer,
  value: AnswerLabel['value'],
): AnswerLabel {
  return { kind: 'answer', question, conversation, value };
}

/**
 * Converts a verdict on the judge's answer into the user's own yes or no, which stays meaningful if
 * another judge is asked.
 */
export function labelOnAnswer(answer: RunAnswer, verdict: Verdict): AnswerLabel {
  const isYes = (answer.judgeAnswer === 'yes') === (verdict === 'accepted');
  return labelWithAnswer(answer, isYes ? 'yes' : 'no');
}

/** Says whether the user accepted or replaced the judge's answer. Undefined if they did neither. */
export function describeUserAnswer({ judgeAnswer, userAnswer }: RunAnswer): string | undefined {
  if (userAnswer === undefined) return undefined;
  return userAnswer === judgeAnswer ? 'accepted' : `your answer; the judge said ${judgeAnswer}`;
}
