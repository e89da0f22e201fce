import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Comparison } from '../../study/comparison';
import type { RunAnalysis, RunContent } from '../../study/documents/views';
import { refKey, type Address } from '../../study/refs';
import { runTitle } from '../../transcript/run';
import { Button, Notice, OutcomeIcon } from '../controls';
import { useLoaded } from '../hooks';
import { contentOf, host } from '../host';
import { NavigationContext } from '../navigation';
import type { RolloutList } from '../protocol';
import { EditComparison } from '../run/edit-comparison';
import { Rollouts } from '../run/rollouts';
import { Blocks } from './blocks';

interface CompareProps {
  address: Address;
  versus: Address | undefined;
  content: RunContent;
  analysis: RunAnalysis;
  list: RolloutList | undefined;
}

/** A run beside a passing sibling or one of its rollouts, in one scrolling column of aligned blocks. */
export function CompareView({
  address,
  versus,
  content,
  analysis,
  list,
}: CompareProps): JSX.Element {
  const { go, revisions } = useContext(NavigationContext);
  const choices: { other: Address; title: string }[] = [
    ...analysis.goldens.map(({ ref, name }) => ({
      other: ref,
      title: `${runTitle(name)} (passed)`,
    })),
    ...(list?.rollouts ?? []).map(({ id, arm, sample }) => ({
      other: { ...address, rollout: id },
      title: `${arm} rollout ${sample}`,
    })),
  ];
  const other: Address | undefined = versus ?? analysis.golden?.ref ?? choices[0]?.other;
  const load = async (): Promise<[RunContent, Comparison] | undefined> =>
    other && Promise.all([contentOf(other), host.comparison(address, other)]);
  const { value, error } = useLoaded(
    load,
    JSON.stringify(other ?? ''),
    revisions.log + revisions.labels,
  );
  if (!other)
    return (
      <p class="placeholder">
        A failed run is compared here with a passing run of its task, and any run with its rollouts.
        This one has neither. Add a log from the overview, or reroll.
      </p>
    );
  if (!value)
    return error === undefined ? <p class="placeholder">Aligning…</p> : <Notice>{error}</Notice>;

  const [right, comparison] = value;
  const chosen = choices.findIndex(
    (choice) => refKey(choice.other) === refKey(other) && choice.other.rollout === other.rollout,
  );
  const [divergence] = comparison.edits;
  const departure = list?.rollouts.find(({ id }) => id === other.rollout)?.at;
  const focus = departure ?? analysis.explanation?.suspects[0]?.index ?? 0;
  return (
    <>
      <div class="sides heads">
        <div>
          <OutcomeIcon outcome={content.run.outcome} /> <strong>This run</strong>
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
              Reroll with its facts
            </Button>
          )}
        </div>
      </div>
      <section class="panel" aria-label="Where the edits differ">
        {divergence ? (
          <EditComparison
            actual={divergence.actual}
            wanted={divergence.wanted}
            titles={['This run', choices[chosen]?.title ?? 'The other']}
          />
        ) : (
          <p>The same edits took effect in both.</p>
        )}
        <p class="caption">Below, only what one run alone told its user is highlighted.</p>
      </section>
      {list && <Rollouts source={address} list={list} />}
      <Blocks left={content} {...{ right, comparison, focus }} />
    </>
  );
}
