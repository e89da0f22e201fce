import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { RunAnswer } from '../../analysis/answers';
import type { SavedCheck } from '../../analysis/check-config';
import { countAnswers, describeAnswerAgreement, describeAnswers } from '../../api/display';
import { ANSWERS, type Answer } from '../../transcript/question';
import { refKey } from '../../transcript/refs';
import { counted, excerpt } from '../../transcript/text';
import { Button, Fold, Link } from '../controls';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import { answerLabel, type Row } from '../run-list/filter';
import { AnswerCard } from './answer-card';

const SHOWN_AT_FIRST = 3;
const SHOWN_NEXT = 20;

/**
 * Yes answers come first, since they are what the user is looking for, and then unknown ones, which
 * need checking.
 */
const LISTING_ORDER: Answer[] = ['yes', 'unknown', 'no'];

export interface AnsweredRow {
  row: Row;
  answer: RunAnswer;
}

interface AnswerListProps {
  question: string;
  answered: readonly AnsweredRow[];
}

function AnswerList({ question, answered }: AnswerListProps): JSX.Element {
  const { browse } = useContext(NavigationContext);
  const [only, setOnly] = useState<Answer>();
  const [most, setMost] = useState(SHOWN_AT_FIRST);
  const counts = countAnswers(answered.map(({ answer }) => answer));
  // Cards are ordered by the judge's answer, so that one stays in place when it is rejected.
  const listed = LISTING_ORDER.flatMap((kind) =>
    answered.filter(
      ({ answer }) => answer.judgeAnswer === kind && (only ?? answer.answer) === answer.answer,
    ),
  );
  return (
    <>
      <div class="answer-filters" role="group" aria-label="Show answers">
        {[undefined, ...ANSWERS].map((kind) => (
          <button class="button" aria-pressed={kind === only} onClick={() => setOnly(kind)}>
            {kind ?? 'all'} {kind ? counts[kind] : answered.length}
          </button>
        ))}
        {only && listed.length > 0 && (
          <Link onClick={() => browse({ facet: 'Answer', value: answerLabel(only, question) })}>
            Step through these runs
          </Link>
        )}
      </div>
      {listed.slice(0, most).map(({ row, answer }) => (
        <AnswerCard key={refKey(row.ref)} row={row} answer={answer} />
      ))}
      {listed.length > most && (
        <Link onClick={() => setMost(most + SHOWN_NEXT)}>
          {counted(listed.length - most, 'more answer')}
        </Link>
      )}
    </>
  );
}

interface AnswersProps extends AnswerListProps {
  runs: number;
  check: SavedCheck | undefined;
  /** Whether it is the question in the box. */
  isTyped: boolean;
  onReword: () => void;
}

/** One question, with its counts, its answers and what can be done next. */
export function Answers({
  question,
  answered,
  runs,
  check,
  isTyped,
  onReword,
}: AnswersProps): JSX.Element {
  const answers = answered.map(({ answer }) => answer);
  const judges = [...new Set(answers.map(({ judge }) => judge))].join(' and ');
  const agreement =
    describeAnswerAgreement(answers) ??
    'Accept or reject some answers, to see how far you can trust them.';
  const summary = (
    <span>
      <strong title={question}>{excerpt(question, 300)}</strong>{' '}
      {check && (
        <span class="tag" title="Saved in untold.config.json">
          {check.name}: {check.severity}
        </span>
      )}{' '}
      <span class="muted">{describeAnswers(answers, runs)}</span>
    </span>
  );
  return (
    <Fold class="question" summary={summary} isWanted={isTyped}>
      {() => (
        <>
          {answers.length > 0 && (
            <p role="status">
              Answered by {judges}. {agreement}
            </p>
          )}
          <div class="answer-filters">
            {answers.length < runs && (
              <Button icon="comment-discussion" onClick={() => void host.ask(question, null)}>
                Ask more runs
              </Button>
            )}
            <Button
              icon="edit"
              title="Try another wording against your own answers"
              onClick={onReword}
            >
              Reword
            </Button>
            {!check && (
              <Button
                icon="save"
                title="Report each yes as a problem from now on"
                onClick={() => void host.saveCheck(question)}
              >
                Save as a check
              </Button>
            )}
          </div>
          {answers.length > 0 && <AnswerList question={question} answered={answered} />}
        </>
      )}
    </Fold>
  );
}
