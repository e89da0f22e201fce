import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import {
  ARM_MEANINGS,
  comparisonKey,
  concludeRun,
  describeEnding,
  describeRate,
  describeVerdict,
  latestOf,
  locationsOf,
  talliesOf,
} from '../../api/display';
import type { Scored, Tally } from '../../reroll/tally';
import { groupBy } from '../../transcript/group-by';
import type { RunRef } from '../../transcript/refs';
import type { Run } from '../../transcript/run';
import { counted, excerpt } from '../../transcript/text';
import { ConclusionView } from '../conclusion';
import { Icon, Notice } from '../controls';
import { useLoaded } from '../hooks';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import type { RolloutList } from '../protocol';
import { LocationView } from './location';
import { nextStepAfter, VerdictIcon } from './rollout-outcome';

function RolloutCard({ source, row }: { source: RunRef; row: Scored }): JSX.Element {
  const { go } = useContext(NavigationContext);
  const { reason, evidence } = row.score ?? {};
  const index = evidence?.index ?? row.at;
  return (
    <button
      class="quote rollout"
      title={`Open ${row.arm} rollout ${row.sample}`}
      onClick={() => go({ ...source, rollout: row.id, index })}
    >
      <strong>
        <VerdictIcon row={row} /> {describeVerdict(row)}
      </strong>
      {reason !== undefined && <span>{excerpt(reason, 300)}</span>}
      <span class="caption">
        {evidence
          ? `Message ${index}: ${excerpt(evidence.quote.replaceAll('**', ''), 140)}`
          : describeEnding(row)}
      </span>
      {evidence && row.simulated && (
        <span class="tag simulated">{counted(row.simulated.length, 'simulated result')}</span>
      )}
    </button>
  );
}

function describeCount({ isSuperseded, flaws, fixed, members }: Tally<Scored>): string {
  if (!members[0]?.mistake) return '';
  const count = fixed.yes + fixed.no > 0 ? `fixed ${describeRate(fixed)}` : describeRate(fixed);
  if (isSuperseded) return `${count} (an earlier reply, not counted)`;
  return flaws.length > 0 ? `${count} (not counted)` : count;
}

function ArmColumn({ source, tally }: { source: RunRef; tally: Tally<Scored> }): JSX.Element {
  const { arm, reply, recovered, members } = tally;
  return (
    <section class="arm" aria-label={`The ${arm} arm`}>
      <header>
        <h3>
          {arm} <span class="muted">{describeCount(tally)}</span>
        </h3>
        <div class="caption">
          {reply === undefined ? 'the agent writes this message itself' : ARM_MEANINGS[arm]}
          {recovered.yes + recovered.no > 0 && ` · passed the task ${describeRate(recovered)}`}
        </div>
      </header>
      <div>
        {reply !== undefined && <blockquote tabIndex={0}>{reply.replaceAll('**', '')}</blockquote>}
      </div>
      <div class="cards">
        {members.map((row) => (
          <RolloutCard source={source} row={row} />
        ))}
      </div>
    </section>
  );
}

interface ComparisonProps {
  source: RunRef;
  rollouts: [Scored, ...Scored[]];
}

/** One reroll's result in a sentence, and then its arms side by side. */
function Comparison({ source, rollouts }: ComparisonProps): JSX.Element {
  const conclusion = concludeRun(rollouts);
  const unknown = rollouts.filter(({ fixed }) => fixed === null);
  const nextSteps = new Set(unknown.flatMap(({ stop }) => nextStepAfter(stop) ?? []));
  return (
    <section class="panel rollouts" aria-label="Rollouts">
      <ConclusionView conclusion={{ ...conclusion, notes: [...conclusion.notes, ...nextSteps] }} />
      {[...new Set(rollouts.flatMap(({ warnings = [] }) => warnings))].map((warning) => (
        <Notice>{warning}</Notice>
      ))}
      <div class="arms">
        {talliesOf(rollouts).map((tally) => (
          <ArmColumn source={source} tally={tally} />
        ))}
      </div>
    </section>
  );
}

/** What models are doing now, and what that has cost so far. */
export function Activity(): JSX.Element | null {
  const { revisions } = useContext(NavigationContext);
  const activity = useLoaded(() => host.activity(), '', revisions.rollouts).value;
  if (!activity) return null;
  return (
    <p role="status">
      <Icon name="loading codicon-modifier-spin" /> {activity}
    </p>
  );
}

interface RolloutsProps {
  source: RunRef;
  run: Run;
  list: RolloutList;
}

export function Rollouts({ source, run, list }: RolloutsProps): JSX.Element {
  const rerolls = list.rollouts.filter(({ isSearch }) => !isSearch);
  const newestFirst = [...groupBy(rerolls, comparisonKey).values()].sort((a, b) =>
    latestOf(b).createdAt.localeCompare(latestOf(a).createdAt),
  );
  return (
    <>
      <Activity />
      {list.problems.map((problem) => (
        <Notice>{problem}</Notice>
      ))}
      {locationsOf(run, list.rollouts).map((location) => (
        <LocationView source={source} run={run} location={location} />
      ))}
      {newestFirst.map((rollouts) => (
        <Comparison source={source} rollouts={rollouts} />
      ))}
    </>
  );
}
