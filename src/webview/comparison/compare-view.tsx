import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Comparison } from '../../analysis/comparison';
import { describeRollout } from '../../api/display';
import type { RunAnalysis } from '../../api/queries/views';
import { refKey, type RunAddress } from '../../transcript/refs';
import { runTitle, type Outcome, type Run } from '../../transcript/run';
import { Button, Notice, OutcomeIcon } from '../controls';
import { useLoaded } from '../hooks';
import { host } from '../host';
import { inLog, NavigationContext } from '../navigation';
import type { RolloutList } from '../protocol';
import { highlightCache, runCache } from '../run-cache';
import { EditComparison } from '../run/edit-comparison';
import { Rollouts } from '../run/rollouts';
import { Term } from '../terms';
import { Blocks, type Side } from './blocks';

interface CompareProps {
  address: RunAddress;
  versus: RunAddress | undefined;
  run: Run;
  analysis: RunAnalysis;
  list: RolloutList | undefined;
}

function NothingToCompare({
  address,
  outcome,
}: {
  address: RunAddress;
  outcome: Outcome;
}): JSX.Element {
  return (
    <div class="placeholder stack">
      <p>
        There is nothing to compare this run with yet. Choose Reroll to set it beside a{' '}
        <Term name="rollout" />.
        {outcome === 'failed' && ' Or add a log in which this task passed, from the overview.'}
      </p>
      {outcome === 'ungraded' && (
        <>
          <p>
            If this run went well and others failed at the same task, mark it as golden: they are
            then compared with it.
          </p>
          <Button icon="star-empty" onClick={() => void host.execute('markGolden', address)}>
            Mark as golden
          </Button>
        </>
      )}
    </div>
  );
}

async function sideOf(address: RunAddress): Promise<Side> {
  return { run: await runCache.get(address), highlights: await highlightCache.get(address) };
}

/** A run beside a passing sibling or one of its rollouts, in one scrolling column of aligned blocks. */
export function CompareView({ address, versus, run, analysis, list }: CompareProps): JSX.Element {
  const { go, nameOfLog, revisions } = useContext(NavigationContext);
  const choices: { other: RunAddress; title: string }[] = [
    ...analysis.goldens.map(({ ref, name }) => ({
      other: ref,
      title: `${inLog(runTitle(name), nameOfLog(ref.log))} (passed)`,
    })),
    ...(list?.rollouts ?? []).map((rollout) => ({
      other: { ...address, rollout: rollout.id },
      title: describeRollout(rollout),
    })),
  ];
  const other: RunAddress | undefined = versus ?? analysis.golden?.ref ?? choices[0]?.other;
  const load = async (): Promise<[Side, Side, Comparison] | undefined> =>
    other && Promise.all([sideOf(address), sideOf(other), host.comparison(address, other)]);
  const { value, error } = useLoaded(
    load,
    JSON.stringify(other ?? ''),
    revisions.log + revisions.labels,
  );
  if (!other) return <NothingToCompare address={address} outcome={run.outcome} />;
  if (!value)
    return error === undefined ? <p class="placeholder">Aligning…</p> : <Notice>{error}</Notice>;

  const [left, right, comparison] = value;
  const chosen = choices.findIndex(
    (choice) => refKey(choice.other) === refKey(other) && choice.other.rollout === other.rollout,
  );
  const [divergence] = comparison.edits;
  const rolloutStart = list?.rollouts.find(({ id }) => id === other.rollout)?.at;
  const focus = rolloutStart ?? analysis.explanation?.suspects[0]?.index ?? 0;
  return (
    <>
      <div class="sides heads">
        <div>
          <OutcomeIcon outcome={run.outcome} /> <strong>This run</strong>
        </div>
        <div>
          <select
            aria-label="Compare with"
            value={chosen}
            onChange={(event) =>
              go({
                ...address,
                tab: 'compare',
                versus: choices[Number(event.currentTarget.value)]?.other,
              })
            }
          >
            {choices.map(({ title }, position) => (
              <option value={position}>{title}</option>
            ))}
          </select>
          {other.rollout === undefined && (
            <Button
              icon="debug-rerun"
              onClick={() => void host.execute('reroll', { ...address, versus: other })}
            >
              Reroll with what it said
            </Button>
          )}
        </div>
      </div>
      <section class="panel" aria-label="Where the edits differ">
        {divergence ? (
          <EditComparison
            actual={divergence.actual}
            wanted={divergence.wanted}
            runs={[run, right.run]}
            titles={['This run', choices[chosen]?.title ?? 'The other']}
          />
        ) : (
          <p>Both runs made the same changes.</p>
        )}
        <p class="caption">
          Below, highlights show what one run told its user and the other did not.
        </p>
      </section>
      {list && <Rollouts source={address} run={run} list={list} />}
      <Blocks {...{ left, right, comparison, focus }} />
    </>
  );
}
