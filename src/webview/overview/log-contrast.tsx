import type { JSX } from 'preact';
import type { LogContrast } from '../../analysis/summaries/contrast';
import { contrast, describeDifference, describeUngraded } from '../../api/display';
import { CATEGORIES, CATEGORY_TEXT } from '../../transcript/disclosure';
import { counted, percent } from '../../transcript/text';
import type { LogView } from '../protocol';
import type { Row } from '../run-list/filter';
import { Section } from './bars';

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

export function LogContrastTable({
  logs,
  rows,
}: {
  logs: LogView[];
  rows: readonly Row[];
}): JSX.Element {
  const contrasts = contrast(
    logs.map(({ path, name }) => ({
      name,
      summaries: rows.filter(({ ref }) => ref.log === path).flatMap(({ summary }) => summary ?? []),
    })),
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
      <table class="figures">
        <thead>
          <tr>
            <td />
            {contrasts.map(({ log }) => (
              <th>{log}</th>
            ))}
          </tr>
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
      </table>
      {contrasts.slice(1).map(({ log, versusFirst, confounds }) => (
        <p>
          {versusFirst && `${log} against the first, ${describeDifference(versusFirst)}. `}
          <span class="muted">{confounds.join(' ')}</span>
        </p>
      ))}
    </Section>
  );
}
