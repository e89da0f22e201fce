import type { JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import type { LogContrast } from '../../analysis/summaries/contrast';
import { causesByLog, contrast, describeDifference, describeUngraded } from '../../api/display';
import { CATEGORIES, CATEGORY_TEXT } from '../../transcript/disclosure';
import { counted, percent } from '../../transcript/text';
import { Link } from '../controls';
import { NavigationContext } from '../navigation';
import type { LogView } from '../protocol';
import { summariesOfLog, type Row } from '../run-list/filter';
import { Section } from './bars';
import { ChangedTasks } from './changed-tasks';

const characters = (count: number | null): string =>
  count === null ? 'unknown' : String(Math.round(count));

const MEASURES: [string, (log: LogContrast) => string][] = [
  [
    'pass^1 to pass^4',
    ({ passHatK }) =>
      Object.values(passHatK)
        .slice(0, 4)
        .map((rate) => rate.toFixed(3))
        .join(', ') || 'unknown',
  ],
  ['Not graded', describeUngraded],
  ['Characters per reply', (log) => characters(log.charactersPerReply)],
  [
    'Thinking per reply',
    (log) => `${characters(log.thinkingPerReply)} (in ${counted(log.runsWithThinking, 'run')})`,
  ],
  ...CATEGORIES.map((category): (typeof MEASURES)[number] => [
    CATEGORY_TEXT[category].title,
    ({ disclosing, replies }) =>
      replies === 0
        ? 'unknown'
        : `${percent(disclosing[category] / replies)} (${disclosing[category]} of ${replies})`,
  ]),
];

function LogColumns({ title, logs }: { title: string; logs: LogView[] }): JSX.Element {
  const { nameOfLog } = useContext(NavigationContext);
  return (
    <tr class="columns">
      <th>{title}</th>
      {logs.map(({ path, name }) => (
        <th title={name}>{nameOfLog(path)}</th>
      ))}
    </tr>
  );
}

function CauseRows({
  logs,
  contrasts,
}: {
  logs: LogView[];
  contrasts: LogContrast[];
}): JSX.Element | null {
  const { browse } = useContext(NavigationContext);
  const causes = causesByLog(contrasts);
  if (causes.length === 0) return null;
  return (
    <tbody>
      <LogColumns title="Runs with each cause" logs={logs} />
      {causes.map(({ cause, runs }) => (
        <tr>
          <th>{cause}</th>
          {contrasts.map((log, position) => {
            const figure = `${runs[position] ?? 0} of ${log.runs}`;
            const listRuns = (): void =>
              browse({ facet: 'Cause', value: cause }, { facet: 'Log', value: log.log });
            return <td>{runs[position] ? <Link onClick={listRuns}>{figure}</Link> : figure}</td>;
          })}
        </tr>
      ))}
    </tbody>
  );
}

export function LogContrastTable({
  logs,
  rows,
}: {
  logs: LogView[];
  rows: readonly Row[];
}): JSX.Element {
  const contrasts = useMemo(
    () => contrast(logs.map(({ path, name }) => ({ name, summaries: summariesOfLog(rows, path) }))),
    [logs, rows],
  );
  const shared = contrasts[0]?.sharedTasks ?? 0;
  return (
    <Section
      title="The logs side by side"
      note={
        shared > 0
          ? `pass^k is the chance that k tries of a task all pass. It covers the ${counted(shared, 'task')} that every log has.`
          : 'They share no graded task, so their pass rates cannot be compared.'
      }
      isWide
    >
      {contrasts.slice(1).map(({ log, versusFirst, confounds, changedTasks }) => (
        <div key={log}>
          <p>
            <strong>{log}</strong> against the first
            {versusFirst && `, ${describeDifference(versusFirst)}`}.{' '}
            <span class="muted">{confounds.join(' ')}</span>
          </p>
          <ChangedTasks logName={log} tasks={changedTasks} />
        </div>
      ))}
      <table class="figures">
        <thead>
          <LogColumns title="Measure" logs={logs} />
        </thead>
        <tbody>
          {MEASURES.map(([name, describe]) => (
            <tr>
              <th>{name}</th>
              {contrasts.map((log) => (
                <td>{describe(log)}</td>
              ))}
            </tr>
          ))}
        </tbody>
        <CauseRows logs={logs} contrasts={contrasts} />
      </table>
    </Section>
  );
}
