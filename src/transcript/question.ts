export const ANSWERS = ['yes', 'no', 'unknown'] as const;
export type Answer = (typeof ANSWERS)[number];

/** Enough for a question with a page of definitions and examples. */
export const LONGEST_QUESTION = 4000;

/** Answers are stored by a question's text, so its spacing must make no difference. */
export function normaliseQuestion(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim();
}

/** Normalises a question that the user typed. Throws if it is empty or too long. */
export function parseQuestion(text: string): string {
  const question = normaliseQuestion(text);
  if (question === '')
    throw new Error('The question is empty. Ask one that can be answered with yes or no.');
  if (question.length > LONGEST_QUESTION)
    throw new Error(`The question has over ${LONGEST_QUESTION} characters. Shorten it.`);
  return question;
}
