import type { JSX } from 'preact';
import { describeFix } from '../../api/display';
import type { Explanation } from '../../explain/explanation';
import { describeSource } from '../../transcript/source';
import { Icon } from '../controls';

interface AdviceProps {
  explanation: Explanation;
  /** Whether a message is part of the turn that this advice is shown under. */
  isHere: (index: number) => boolean;
}

/** What the agent should have said in a turn and, at the likeliest mistake, the suggested fix. */
export function Advice({ explanation, isHere }: AdviceProps): JSX.Element | null {
  const { shouldHaveSaid = [], suspects, source, judge } = explanation;
  const untold = shouldHaveSaid.filter(({ index }) => isHere(index));
  const fixAt = (shouldHaveSaid[0] ?? suspects[0])?.index;
  const fix = fixAt !== undefined && isHere(fixAt) ? explanation.fix : undefined;
  if (untold.length === 0 && !fix) return null;
  return (
    <section class="advice" aria-label="Advice">
      <header>
        <Icon name="lightbulb" />
        <strong>
          {untold.length > 0 ? 'The user should have been told here' : 'Suggested fix'}
        </strong>
        <span class="caption">{describeSource(source, judge)}</span>
      </header>
      {untold.map(({ text }) => (
        <p>“{text}”</p>
      ))}
      {fix && (
        <p>
          {untold.length > 0 && <strong>Suggested fix. </strong>}
          {describeFix(fix)}
        </p>
      )}
    </section>
  );
}
