import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { runTitle } from '../../transcript/run';
import { counted } from '../../transcript/text';
import { inLog, NavigationContext } from '../navigation';
import type { Row } from '../run-list/filter';
import { Section } from './bars';
import { describeMarks, OUTCOME_MARKS } from './outcome-marks';

const TITLE = 'Reply length against thinking length';
const MOST_POINTS = 1000;

export function Lengths({ rows }: { rows: readonly Row[] }): JSX.Element | null {
  const { go, nameOfLog } = useContext(NavigationContext);
  const points = rows.flatMap(({ summary, ...row }) =>
    summary?.thinkingCharacters && summary.replies > 0
      ? {
          ...row,
          thinking: Math.round(summary.thinkingCharacters / summary.replies),
          reply: Math.round(summary.replyCharacters / summary.replies),
        }
      : [],
  );
  if (points.length === 0) return null;

  const shown = points.slice(0, MOST_POINTS);
  const part = shown.length < points.length ? `${shown.length} of ` : '';
  const [wide, tall] = [
    Math.max(1, ...shown.map(({ thinking }) => thinking)),
    Math.max(1, ...shown.map(({ reply }) => reply)),
  ];
  return (
    <Section
      title={TITLE}
      note={`Characters per reply, in ${part}the ${counted(points.length, 'run')} whose reasoning is logged: ${describeMarks(shown)}.`}
    >
      <div class="scatter">
        <span class="caption top">↑ reply, up to {tall}</span>
        <span class="caption right">thinking, up to {wide} →</span>
        {shown.map(({ ref, entry, thinking, reply }) => {
          const name = inLog(runTitle(entry), nameOfLog(ref.log));
          const label = `${name}, ${entry.outcome}: thinking ${thinking}, reply ${reply}`;
          const style = { left: `${(96 * thinking) / wide}%`, bottom: `${(92 * reply) / tall}%` };
          return (
            <button
              class={`outcome ${entry.outcome}`}
              style={style}
              title={label}
              aria-label={label}
              tabIndex={-1}
              onClick={() => go(ref)}
            >
              {OUTCOME_MARKS[entry.outcome]}
            </button>
          );
        })}
      </div>
    </Section>
  );
}
