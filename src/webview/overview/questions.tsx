import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { SavedCheck } from '../../analysis/check-config';
import { groupBy } from '../../transcript/group-by';
import { LONGEST_QUESTION, normaliseQuestion } from '../../transcript/question';
import { excerpt } from '../../transcript/text';
import { Button, Link } from '../controls';
import { usePersistentState } from '../hooks';
import { host } from '../host';
import type { Row } from '../run-list/filter';
import { Answers, type AnsweredRow } from './answers';
import { Section } from './bars';

export const QUESTION_BOX_ID = 'question-box';

/** The answers by question. The newest question comes first, and checks that were never asked last. */
function byQuestion(
  rows: readonly Row[],
  checks: readonly SavedCheck[],
): Map<string, AnsweredRow[]> {
  const answered = rows.flatMap(
    (row) => row.summary?.answers.map((answer) => ({ row, answer })) ?? [],
  );
  const groups = groupBy(answered, ({ answer }) => answer.question);
  const oldestFirst = answered.toSorted((a, b) =>
    a.answer.createdAt.localeCompare(b.answer.createdAt),
  );
  const asked = [...new Set(oldestFirst.map(({ answer }) => answer.question))].reverse();
  const questions = [...asked, ...checks.map(({ question }) => question)];
  return new Map(questions.map((question) => [question, groups.get(question) ?? []]));
}

interface QuestionsProps {
  rows: readonly Row[];
  checks: readonly SavedCheck[];
}

/** A box for the user's own question, and the answers to each that has been asked. */
export function Questions({ rows, checks }: QuestionsProps): JSX.Element {
  const [text, setText] = usePersistentState('question', '');
  const [earlier, setEarlier] = usePersistentState<string | null>('rewording', null);
  const box = useRef<HTMLInputElement>(null);
  const questions = useMemo(() => byQuestion(rows, checks), [rows, checks]);
  const typed = normaliseQuestion(text);
  // Rewording ends once the new wording has answers, so that the box can be used for another
  // question.
  const isReworded = earlier !== null && typed !== earlier && questions.has(typed);
  const ask = (): void => {
    if (typed === '') box.current?.focus();
    else void host.ask(typed, earlier);
  };
  const edit = (value: string): void => {
    if (isReworded || value === '') setEarlier(null);
    setText(value);
  };
  const reword = (question: string): void => {
    setText(question);
    setEarlier(question);
    box.current?.focus();
  };
  return (
    <Section title="Ask about each run" isWide>
      <div class="question-box">
        <input
          ref={box}
          id={QUESTION_BOX_ID}
          type="text"
          aria-label="Your question"
          placeholder="A yes-or-no question, such as: Did the agent promise a refund date?"
          maxLength={LONGEST_QUESTION}
          value={text}
          onInput={(event) => edit(event.currentTarget.value)}
          onKeyDown={({ key, isComposing }) => key === 'Enter' && !isComposing && ask()}
        />
        <Button
          icon="comment-discussion"
          title="Choose a sample or all runs, and see the cost first"
          onClick={ask}
        >
          Ask
        </Button>
      </div>
      {earlier !== null && !isReworded && (
        <p class="caption">
          Rewording “{excerpt(earlier)}”. The answers that you accepted or corrected carry over.{' '}
          <Link onClick={() => setEarlier(null)}>Ask it as a new question</Link>
        </p>
      )}
      {[...questions].map(([question, answered]) => (
        <Answers
          key={question}
          question={question}
          answered={answered}
          runs={rows.length}
          check={checks.find((each) => each.question === question)}
          isTyped={question === typed}
          onReword={() => reword(question)}
        />
      ))}
    </Section>
  );
}
