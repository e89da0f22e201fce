import type { Question } from '../../models/ask-for-json';
import type { Run } from '../../transcript/run';
import { quotation } from '../quotes';
import type { Judge } from '../scanner';
import type { StoringJudge } from '../storing-judge';
import type { MaskConfig } from './config';
import { PersonalData } from './personal-data';
import { Placeholders } from './placeholders';

/**
 * This is added even if nothing was masked, so that all requests share a prefix that the server can
 * cache.
 */
const ABOUT_PLACEHOLDERS = `Placeholders such as [PHONE_1] hide real values that the agent and the user saw, and equal values have the
same one: copy them as they stand, and do not doubt a statement that rests on what one hides, such as an age or last digits.`;

/** The text that a quote of this message may come from. */
function textOfMessage(run: Run, index: number): string {
  const { text = '', calls = [] } = run.messages[index] ?? {};
  return [text, ...calls.map((call) => `{"${call.name}":${call.argumentsText}}`)].join('\n');
}

/** Replaces the placeholders in every string of an answer with their real values. */
function restoreAnswer(answer: unknown, placeholders: Placeholders, run: Run): unknown {
  // A string with no message index is either the judge's own sentence or a quote from the policy.
  if (typeof answer === 'string') return placeholders.restoreQuote(answer, run.policy ?? '');
  if (Array.isArray(answer)) return answer.map((item) => restoreAnswer(item, placeholders, run));
  if (typeof answer !== 'object' || answer === null) return answer;
  const restored = Object.fromEntries(
    Object.entries(answer).map(([name, value]) => [name, restoreAnswer(value, placeholders, run)]),
  );
  const { data: quoted } = quotation.safeParse(answer);
  if (!quoted) return restored;
  const quote = placeholders.restoreQuote(quoted.quote, textOfMessage(run, quoted.index));
  return { ...restored, quote };
}

/** Masks the personal data in a question, and returns the placeholders that can restore it. */
export function maskQuestion<Answer>(
  question: Question<Answer>,
  data: PersonalData,
): { masked: Question<Answer>; placeholders: Placeholders } {
  const placeholders = new Placeholders(data);
  const instructions = `${question.instructions}\n\n${ABOUT_PLACEHOLDERS}`;
  const masked = { ...question, instructions, data: placeholders.maskJson(question.data) };
  return { masked, placeholders };
}

/**
 * A judge that is sent placeholders and whose answers come back with the real values, so that no
 * scanner knows of masking. Without a config, masking is off.
 * @param others Further runs whose text the questions hold.
 */
export function maskingJudge(
  judge: StoringJudge,
  run: Run,
  config: MaskConfig | undefined,
  others: readonly Run[] = [],
): Judge {
  if (!config) return judge;
  const data = new PersonalData(config).learnFrom(run);
  for (const other of others) data.learnFrom(other);
  return {
    async ask<Answer>(question: Question<Answer>): Promise<Answer> {
      // If an answer to the unmasked question is already stored, it is used and nothing is sent.
      if (judge.hasAnswer(question)) return judge.ask(question);
      const { masked, placeholders } = maskQuestion(question, data);
      // Only the text of strings changes, so the answer keeps its type.
      return restoreAnswer(await judge.ask(masked), placeholders, run) as Answer;
    },
  };
}
