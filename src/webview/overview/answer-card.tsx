import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { RunAnswer } from '../../analysis/answers';
import { describeUserAnswer, labelOnAnswer, labelWithAnswer } from '../../api/display';
import type { UserLabel } from '../../store/user-labels';
import { runTitle } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { Button, Link } from '../controls';
import { host } from '../host';
import { inLog, NavigationContext } from '../navigation';
import type { Row } from '../run-list/filter';

/** What the user can say of an answer, as the text of a button and the label that it stores. */
function choicesFor(answer: RunAnswer): [string, UserLabel][] {
  if (answer.userAnswer !== undefined) return [['Undo', labelWithAnswer(answer, null)]];
  if (answer.judgeAnswer === 'unknown')
    return [
      ['It is yes', labelWithAnswer(answer, 'yes')],
      ['It is no', labelWithAnswer(answer, 'no')],
    ];
  return [
    ['Accept', labelOnAnswer(answer, 'accepted')],
    ['Reject', labelOnAnswer(answer, 'rejected')],
  ];
}

interface AnswerCardProps {
  row: Row;
  answer: RunAnswer;
  /** In a run's own view, the card is headed by the question and not by the run. */
  isInRun?: boolean;
}

export function AnswerCard({ row, answer, isInRun }: AnswerCardProps): JSX.Element {
  const { go, nameOfLog } = useContext(NavigationContext);
  const title = inLog(excerpt(runTitle(row.entry)), nameOfLog(row.ref.log));
  return (
    <article class="answer" aria-label={`${title}: ${answer.answer}`}>
      <header>
        <strong class={`tag ${answer.answer}`}>{answer.answer}</strong>
        {isInRun ? (
          <strong title={answer.question}>{excerpt(answer.question, 60)}</strong>
        ) : (
          <Link onClick={() => go({ ...row.ref, index: answer.quotes[0]?.index })}>{title}</Link>
        )}
        <span class="caption">{describeUserAnswer(answer)}</span>
        {choicesFor(answer).map(([text, label]) => (
          <Button onClick={() => void host.label(row.ref, label)}>{text}</Button>
        ))}
      </header>
      <p>{answer.reason}</p>
      <div class="quotes">
        {answer.quotes.map(({ index, text }) => (
          <button class="quote" onClick={() => go({ ...row.ref, index })}>
            <span class="caption">message {index}</span>
            {excerpt(text, isInRun ? 60 : 300)}
          </button>
        ))}
      </div>
    </article>
  );
}
