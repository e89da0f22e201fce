import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { groupBy } from '../../transcript/group-by';
import { runTitle } from '../../transcript/run';
import { counted, excerpt } from '../../transcript/text';
import { Link } from '../controls';
import { NavigationContext } from '../navigation';
import type { Row } from '../run-list/filter';
import { Section } from './bars';
import { describeMarks, OUTCOME_MARKS } from './outcome-marks';

const CELLS_AT_FIRST = 600;
const TRIALS_SHOWN = 24;
const BY_NUMBER = new Intl.Collator('en', { numeric: true });

export function TaskGrid({ title, rows }: { title: string; rows: readonly Row[] }): JSX.Element {
  const { go, browse } = useContext(NavigationContext);
  const [limit, setLimit] = useState(CELLS_AT_FIRST);
  const tasks = [...groupBy(rows, ({ entry }) => entry.task ?? `run ${entry.position}`)].sort(
    ([a], [b]) => BY_NUMBER.compare(a, b),
  );
  const shown = tasks.slice(
    0,
    Math.ceil(limit / Math.min(TRIALS_SHOWN, rows.length / tasks.length)),
  );
  const mostTrials = shown.reduce((most, [, trials]) => Math.max(most, trials.length), 0);
  const hasLongNames = shown.some(([task]) => task.length > 4);
  return (
    <Section title={title} note={`One mark for each trial: ${describeMarks(rows)}.`} isWide>
      <div
        class={hasLongNames ? 'task-grid by-row' : 'task-grid'}
        style={{ '--trials': Math.min(mostTrials, TRIALS_SHOWN + 1) }}
      >
        {shown.map(([task, trials]) => (
          <div>
            <button
              class="task"
              title={excerpt(task, 300)}
              onClick={() =>
                trials.length > 1 ? browse({ facet: 'Task', value: task }) : go(trials[0].ref)
              }
            >
              {excerpt(task)}
            </button>
            {trials.slice(0, TRIALS_SHOWN).map(({ ref, entry, summary }) => {
              const label = `${runTitle(entry)}: ${summary?.diagnosis?.headline ?? entry.outcome}`;
              return (
                <button
                  class={`cell ${entry.outcome}`}
                  title={label}
                  aria-label={label}
                  tabIndex={-1}
                  onClick={() => go(ref)}
                >
                  {OUTCOME_MARKS[entry.outcome]}
                </button>
              );
            })}
            {trials.length > TRIALS_SHOWN && (
              <span class="caption">+{trials.length - TRIALS_SHOWN}</span>
            )}
          </div>
        ))}
      </div>
      {shown.length < tasks.length && (
        <Link onClick={() => setLimit(limit * 4)}>
          {counted(tasks.length - shown.length, 'more task')}
        </Link>
      )}
    </Section>
  );
}
