import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { RunAnswer } from '../../analysis/answers';
import { describeUserAnswer, labelOnAnswer } from '../../api/display';
import type { UserLabel } from '../../store/user-labels';
import { runTitle } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { Button, Link } from '../controls';
import { host } from '../host';
import { inLog, NavigationContext } from '../navigation';
import type { Row } from '../run-list/filter';

/** What the user can say of an answer, as the text of a button and the label that it stores. */
function choicesFor(answer: RunAnswer): [string, UserLabel][] {
  const own = { kind: 'answer', question: answer.question } as const;
  if (answer.userAnswer !== undefined) return [['Undo', { ...own, value: null }]];
  if (answer.judgeAnswer === 'unknown')
    return [
      ['It is yes', { ...own, value: 'yes' }],
      ['It is no', { ...own, value: 'no' }],
    ];
  return [
    ['Accept', labelOnAnswer(answer, 'accepted')],
    ['Reject', labelOnAnswer(answer, 'rejected')],
  ];
}

export function AnswerCard({ row, answer }: { row: Row; answer: RunAnswer }): JSX.Element {
  const { go, nameOfLog } = useContext(NavigationContext);
  const title = inLog(excerpt(runTitle(row.entry)), nameOfLog(row.ref.log));
  return (
    <article class="answer" aria-label={`${title}: ${answer.answer}`}>
      <header>
        <strong class={`tag ${answer.answer}`}>{answer.answer}</strong>
        <Link onClick={() => go({ ...row.ref, index: answer.quotes[0]?.index })}>{title}</Link>
        <span class="caption">{describeUserAnswer(answer)}</span>
        {choicesFor(answer).map(([text, label]) => (
          <Button onClick={() => void host.label(row.ref, label)}>{text}</Button>
        ))}
      </header>
      <p>{answer.reason}</p>
      {answer.quotes.map(({ index, text }) => (
        <button class="quote" onClick={() => go({ ...row.ref, index })}>
          <span class="caption">message {index}</span>
          {text}
        </button>
      ))}
    </article>
  );
}
