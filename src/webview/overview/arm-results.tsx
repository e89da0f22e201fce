import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import {
  ARM_MEANINGS,
  describeDifference,
  describeOutOfDateRollouts,
  describeResult,
  describeUnmeasured,
  titleOf,
} from '../../api/display';
import type { ArmResult } from '../../reroll/results';
import { groupBy } from '../../transcript/group-by';
import { ConclusionView } from '../conclusion';
import { Link, Notice } from '../controls';
import { useLoaded } from '../hooks';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import type { Results } from '../protocol';
import { Bar, Section } from './bars';

interface MeasureProps {
  title: string;
  results: ArmResult[];
  runs: Results['runs'];
}

function Measure({ title, results, runs }: MeasureProps): JSX.Element {
  const { browse } = useContext(NavigationContext);
  const unmeasured = describeUnmeasured(results);
  if (unmeasured !== undefined)
    return (
      <p class="muted">
        {title}: {unmeasured}.
      </p>
    );
  return (
    <div>
      <h3>{title}</h3>
      <div class="bars worded">
        {results.map((row) => (
          <Bar
            label={
              <>
                {row.arm} <span class="caption">{ARM_MEANINGS[row.arm]}</span>
              </>
            }
            share={row.rate ?? 0}
            interval={row.interval}
            figure={describeResult(row)}
            onClick={() => browse({ facet: 'Arm', value: row.arm, runs: runs[row.arm] ?? [] })}
          />
        ))}
      </div>
      {results.map(
        ({ arm, versusUnchanged }) =>
          versusUnchanged && (
            <p class="caption">
              {arm} against unchanged, {describeDifference(versusUnchanged)}.
            </p>
          ),
      )}
    </div>
  );
}

export function ArmResults({ hasFailures }: { hasFailures: boolean }): JSX.Element | null {
  const { revisions } = useContext(NavigationContext);
  const { value, error } = useLoaded(() => host.results(), '', revisions.log + revisions.rollouts);
  const { conclusions = [], rows = [], runs = {}, outOfDate = 0 } = value ?? {};
  if (!hasFailures && conclusions.length + rows.length + outOfDate === 0 && error === undefined)
    return null;
  const note =
    rows.length > 0
      ? 'Each bar is one version of a reply, and counts rollouts: tries in which a model continued a run from that reply. Lines are 95% intervals.'
      : 'A reroll rewrites one reply of a run that went wrong and lets a model continue from there, to test whether telling the user more would have helped.';
  return (
    <Section title="Rerolls" note={note} isWide>
      {error !== undefined && <Notice>{error}</Notice>}
      {outOfDate > 0 && <Notice>{describeOutOfDateRollouts(outOfDate)}</Notice>}
      {conclusions.map((conclusion) => (
        <ConclusionView conclusion={conclusion} />
      ))}
      {[...groupBy(rows, titleOf)].map(([title, results]) => (
        <Measure {...{ title, results, runs }} />
      ))}
      {hasFailures && (
        <Link onClick={() => void host.execute('rerollAll', {})}>
          Reroll every run that went wrong…
        </Link>
      )}
    </Section>
  );
}
