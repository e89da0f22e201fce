import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Rater } from '../../analysis/summaries/agreement';
import type { MarkTally, VerdictTally } from '../../analysis/summaries/verdicts';
import { tallyMarks, tallyVerdicts } from '../../api/display';
import { CATEGORY_TEXT } from '../../transcript/disclosure';
import type { RunRef } from '../../transcript/refs';
import { describeSource } from '../../transcript/source';
import { counted } from '../../transcript/text';
import { Fold, Notice } from '../controls';
import { useLoaded } from '../hooks';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import type { Row } from '../run-list/filter';
import { Term } from '../terms';
import { Section } from './bars';

const RATER_NAMES = {
  offline: 'the quick check',
  judge: 'the judge',
  user: 'you',
} satisfies Partial<Record<Rater, string>>;

type Pair = [keyof typeof RATER_NAMES, keyof typeof RATER_NAMES];

const PAIRS: Pair[] = [
  ['user', 'offline'],
  ['user', 'judge'],
  ['judge', 'offline'],
];

function Verdicts({
  findings,
  marks,
}: {
  findings: VerdictTally[];
  marks: MarkTally[];
}): JSX.Element {
  return (
    <table class="figures">
      <thead>
        <tr>
          <td />
          <th>You accepted</th>
          <th>You rejected</th>
        </tr>
      </thead>
      <tbody>
        {findings.map(({ title, source, accepted, dismissed }) => (
          <tr>
            <th>
              {title} <span class="caption">finding, {describeSource(source, undefined)}</span>
            </th>
            <td>{accepted}</td>
            <td>{dismissed}</td>
          </tr>
        ))}
        {marks.map(({ category, accepted, rejected }) => (
          <tr>
            <th>
              {CATEGORY_TEXT[category].title} <span class="caption">highlight</span>
            </th>
            <td>{accepted}</td>
            <td>{rejected}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Marks({ pair, refs }: { pair: Pair; refs: RunRef[] }): JSX.Element {
  const { revisions } = useContext(NavigationContext);
  const { value, error } = useLoaded(() => host.agreement(refs, pair), '', revisions.summaries);
  if (error !== undefined) return <Notice>{error}</Notice>;
  if (!value) return <p class="muted">Counting…</p>;
  const hint =
    pair.includes('user') && ' A reply is left out where you left such a highlight in it alone.';
  return (
    <table class="figures">
      <caption>The number of replies in which each found this kind of information.{hint}</caption>
      <thead>
        <tr>
          <td />
          <th>Both</th>
          <th>Only {RATER_NAMES[pair[0]]}</th>
          <th>Only {RATER_NAMES[pair[1]]}</th>
          <th>Neither</th>
          <th>Left out</th>
          <th>
            <Term name="kappa">Kappa</Term>
          </th>
        </tr>
      </thead>
      <tbody>
        {value.map(({ category, both, onlyFirst, onlySecond, neither, leftOut, kappa }) => (
          <tr>
            <th>{CATEGORY_TEXT[category].title}</th>
            {[both, onlyFirst, onlySecond, neither, leftOut].map((count) => (
              <td>{count}</td>
            ))}
            <td>{kappa?.toFixed(2) ?? '—'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** How far the user, the quick check and the judge agree on findings and on highlights. */
export function Agreement({ rows }: { rows: readonly Row[] }): JSX.Element | null {
  const summaries = rows.flatMap(({ summary }) => summary ?? []);
  const [findings, marks] = [tallyVerdicts(summaries), tallyMarks(summaries)];
  const comparisons = PAIRS.flatMap((pair) => {
    const rated = rows.filter(({ summary }) =>
      pair.every((rater) => rater === 'offline' || summary?.raters.includes(rater)),
    );
    return rated.length > 0 ? { pair, refs: rated.map(({ ref }) => ref) } : [];
  });
  if (findings.length + comparisons.length === 0) return null;
  return (
    <Section title="Agreement" note="How far your corrections agree with what Untold found." isWide>
      {findings.length + marks.length > 0 && <Verdicts findings={findings} marks={marks} />}
      {comparisons.map(({ pair, refs }) => (
        <Fold
          key={pair.join()}
          class="agreement"
          summary={`Highlights by ${RATER_NAMES[pair[0]]} and by ${RATER_NAMES[pair[1]]}, in ${counted(refs.length, 'run')}`}
          isWanted={pair.includes('user')}
        >
          {() => <Marks pair={pair} refs={refs} />}
        </Fold>
      ))}
    </Section>
  );
}
