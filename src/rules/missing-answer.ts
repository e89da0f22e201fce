import { firstEdit, replyBefore } from '../transcript/edits';
import { reasoningIn } from '../transcript/reasoning';
import { bodyOf, repliesOf, type Message, type Run } from '../transcript/run';
import { openingOf } from '../transcript/site';
import { excerpt } from '../transcript/text';
import type { Rule } from './rule';

/** Compares as the benchmarks do, ignoring case and any commas in the text. */
function holdsAnswer(text: string, answer: string): boolean {
  return text.toLowerCase().replaceAll(',', '').includes(answer.toLowerCase());
}

export function missingAnswers(run: Run): string[] {
  const answers = run.outcome === 'crashed' ? [] : (run.expected?.answers ?? []);
  return answers.filter(
    (answer) => !repliesOf(run).some((reply) => holdsAnswer(bodyOf(reply), answer)),
  );
}

function knows(message: Message, answer: string): boolean {
  const unseen = message.role === 'assistant' ? [bodyOf(message), ...reasoningIn(message)] : [];
  return unseen.some((text) => holdsAnswer(text, answer));
}

export const missingAnswer: Rule = {
  name: 'missing-answer',
  title: 'Never gave a required answer',
  description: 'No reply holds an answer that the task requires.',
  severity: 'error',
  check: ({ run }) =>
    missingAnswers(run).map((answer) => {
      const last = replyBefore(run, undefined);
      const known = run.messages.find((message) => knows(message, answer));
      return {
        ...openingOf(run, last?.index ?? run.messages.length - 1),
        message: `The task requires the answer “${excerpt(answer)}”, and no reply gives it.`,
        evidence: known
          ? [{ ...openingOf(run, known.index), note: 'The agent had it here, unseen' }]
          : [],
        firstEdit: firstEdit(run) === undefined,
        rerollAt: last?.index,
      };
    }),
};
