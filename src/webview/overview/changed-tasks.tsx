import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Change, TaskChange } from '../../analysis/summaries/task-changes';
import { CHANGE_MEANINGS, describeChangeCount, describeTrials, worseSide } from '../../api/display';
import { groupBy } from '../../transcript/group-by';
import { excerpt } from '../../transcript/text';
import { Link, OutcomeIcon } from '../controls';
import { NavigationContext } from '../navigation';
import { changeLabel } from '../run-list/filter';

const TASKS_AT_FIRST = 40;

interface GroupProps {
  logName: string;
  change: Change;
  tasks: TaskChange[];
}

function Group({ logName, change, tasks }: GroupProps): JSX.Element {
  const { go, browse } = useContext(NavigationContext);
  const [limit, setLimit] = useState(TASKS_AT_FIRST);
  const listRuns = (): void => browse({ facet: 'Tasks', value: changeLabel(change, logName) });
  const openFailure = (task: TaskChange): void => {
    const { log, failed } = worseSide(task);
    listRuns();
    go({ log, run: failed[0] ?? 0 });
  };
  return (
    <div class="changed-tasks">
      <p>
        <Link title="List their runs in both logs" onClick={listRuns}>
          <OutcomeIcon outcome={change === 'fixed' || change === 'better' ? 'passed' : 'failed'} />{' '}
          <strong>{describeChangeCount(change, tasks.length)}.</strong>
        </Link>{' '}
        <span class="muted">Each {CHANGE_MEANINGS[change]}.</span>
      </p>
      <div class="names">
        {tasks.slice(0, limit).map((task) => (
          <Link
            title={`Task ${task.task} ${describeTrials(task)}. ${worseSide(task).causes.join('; ')}`}
            onClick={() => openFailure(task)}
          >
            {excerpt(task.task, 40)}
          </Link>
        ))}
        {tasks.length > limit && (
          <Link onClick={() => setLimit(Infinity)}>and {tasks.length - limit} more</Link>
        )}
      </div>
    </div>
  );
}

/** Names the tasks that a log fixed and broke. Each leads to its failed run. */
export function ChangedTasks({ logName, tasks }: Omit<GroupProps, 'change'>): JSX.Element {
  return (
    <>
      {[...groupBy(tasks, ({ change }) => change)].map(([change, members]) => (
        <Group key={change} logName={logName} change={change} tasks={members} />
      ))}
    </>
  );
}
