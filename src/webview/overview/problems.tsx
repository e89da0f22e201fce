import type { JSX } from 'preact';
import { useContext, useMemo, useState } from 'preact/hooks';
import { rankProblems, reviewStateOf } from '../../api/display';
import { runTitle } from '../../transcript/run';
import { describeFindingSource } from '../../transcript/source';
import { counted, excerpt } from '../../transcript/text';
import { Link, SeverityIcon } from '../controls';
import { inLog, NavigationContext } from '../navigation';
import type { Row } from '../run-list/filter';
import { Section } from './bars';

function describeNoProblems(rows: readonly Row[]): string {
  if (rows.some(({ summary }) => !summary)) return 'None so far. The quick check is still running.';
  const isReviewed = rows.every(({ summary }) => summary && reviewStateOf(summary) === 'reviewed');
  return isReviewed
    ? 'None. Every run was reviewed in full.'
    : 'None so far, which does not mean that there are none: see “Not checked” below.';
}

interface ProblemsProps {
  rows: readonly Row[];
  shownAtFirst: number;
}

/** The kinds of finding, the most severe and commonest first, each with an example. */
export function Problems({ rows, shownAtFirst }: ProblemsProps): JSX.Element {
  const { go, browse, nameOfLog } = useContext(NavigationContext);
  const [isWhole, setWhole] = useState(false);
  const problems = useMemo(
    () => rankProblems(rows.map((row) => ({ ...row, findings: row.summary?.findings ?? [] }))),
    [rows],
  );
  const analysed = rows.filter(({ summary }) => summary).length;
  const shown = isWhole ? problems : problems.slice(0, shownAtFirst);
  return (
    <Section title="Problems found" isWide>
      {problems.length === 0 && <p>{describeNoProblems(rows)}</p>}
      {shown.map(({ rule, title, severity, rows: affected, example: { row, finding } }) => (
        <div class="problem" key={rule}>
          <SeverityIcon severity={severity} />
          <p>
            <strong title={rule}>{title}</strong>{' '}
            <Link
              title="List these runs"
              onClick={() => browse({ facet: 'Problem', value: title })}
            >
              {affected.length} of {counted(analysed, 'run')}
            </Link>
          </p>
          <button class="quote" onClick={() => go({ ...row.ref, index: finding.index })}>
            <span class="caption">
              For example {inLog(excerpt(runTitle(row.entry)), nameOfLog(row.ref.log))}, message{' '}
              {finding.index} · {describeFindingSource(finding, row.summary?.reviewedBy)}
            </span>
            {excerpt(finding.message, 300)}
          </button>
        </div>
      ))}
      {shown.length < problems.length && (
        <Link onClick={() => setWhole(true)}>
          {counted(problems.length - shown.length, 'more problem')}
        </Link>
      )}
    </Section>
  );
}
