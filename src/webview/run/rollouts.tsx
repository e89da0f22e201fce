import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import {
  ARM_MEANINGS,
  describeRate,
  describeVerdict,
  STOPS,
  talliesOf,
  targetActions,
} from '../../api/display';
import type { Stop } from '../../reroll/rollout';
import { effectiveEdits } from '../../transcript/edits';
import type { RunRef } from '../../transcript/refs';
import type { Run } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { Icon, Notice } from '../controls';
import { useLoaded } from '../hooks';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import type { RolloutList } from '../protocol';
import { Term } from '../terms';
import { EditComparison } from './edit-comparison';

type Row = RolloutList['rollouts'][number];

const USE_REAL_TOOLS = 'To go further, set untold.environment to "live" or "mcp".';

const NEXT_STEPS: Partial<Record<Stop, string>> = {
  'unrecorded-edit': USE_REAL_TOOLS,
  'unrecorded-read': USE_REAL_TOOLS,
  unapproved: 'To be asked about such calls, turn on untold.askToApprove.',
  'step-cap': 'To go further, raise untold.maxSteps.',
  'token-cap': 'To go further, raise untold.maxTokens.',
  'time-cap': 'To go further, raise untold.maxSeconds.',
};

function VerdictIcon({ verdict }: { verdict: boolean | null }): JSX.Element {
  if (verdict === null) return <Icon name="question" />;
  return (
    <span class={verdict ? 'outcome passed' : 'outcome failed'}>
      <Icon name={verdict ? 'check' : 'close'} />
    </span>
  );
}

/** Rollouts can be set against each other only if they share all of this. */
function describeSetting({ at, agent, user, environment, basis }: Row): string {
  const scoring =
    basis === 'attempt'
      ? ' A change is scored when the agent tries it, and the task is not graded.'
      : '';
  return `From message ${at}, with ${agent.model} as agent and ${user.model} as user. Tool results come from the ${environment} environment.${scoring}`;
}

function Experiment({ source, rollouts }: { source: RunRef; rollouts: Row[] }): JSX.Element {
  const { go } = useContext(NavigationContext);
  const isGraded = rollouts.some(({ recovered }) => recovered !== null);
  return (
    <table class="figures">
      <caption>{rollouts[0] && describeSetting(rollouts[0])}</caption>
      <thead>
        <tr>
          <th>
            Version of the reply (<Term name="arm" />)
          </th>
          <th>Rollouts that acted as expected</th>
          {isGraded && <th>Passed the task</th>}
          <th>Open a rollout</th>
        </tr>
      </thead>
      <tbody>
        {talliesOf(rollouts).map(
          ({ arm, reply = '', wantsNoEdit, rightEdit, recovered, members }) => (
            <tr>
              <th title={excerpt(reply, 1000)}>
                {arm}
                <div class="caption">{ARM_MEANINGS[arm]}</div>
              </th>
              <td>
                {describeRate(rightEdit)}
                <div class="caption">
                  {wantsNoEdit ? 'made no change, as expected' : 'made the expected change'}
                </div>
              </td>
              {isGraded && <td>{describeRate(recovered)}</td>}
              <td>
                {members.map((row) => {
                  const label = `${arm} ${row.sample}: ${describeVerdict(row)}. ${STOPS[row.stop]}.`;
                  return (
                    <button
                      class="chip"
                      title={label}
                      aria-label={label}
                      onClick={() => go({ ...source, rollout: row.id, index: row.at })}
                    >
                      <VerdictIcon verdict={row.editMatches} />
                    </button>
                  );
                })}
              </td>
            </tr>
          ),
        )}
      </tbody>
    </table>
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

export function Rollouts({ source, list }: { source: RunRef; list: RolloutList }): JSX.Element {
  const { rollouts, problems } = list;
  if (rollouts.length + problems.length === 0) return <Activity />;
  const settings = [...new Set(rollouts.map(describeSetting))];
  return (
    <section class="panel rollouts" aria-label="Rollouts">
      <Activity />
      {[...problems, ...new Set(rollouts.flatMap(({ warnings = [] }) => warnings))].map(
        (problem) => (
          <Notice>{problem}</Notice>
        ),
      )}
      {settings.map((setting) => (
        <Experiment
          source={source}
          rollouts={rollouts.filter((row) => describeSetting(row) === setting)}
        />
      ))}
    </section>
  );
}

/** How one rollout ended, with its edit against the one that was wanted. */
export function RolloutOutcome({ row, run }: { row: Row; run: Run }): JSX.Element {
  const made = effectiveEdits(run).find(({ index }) => index >= row.at);
  const wanted = row.target ? targetActions(run, row.target) : [];
  return (
    <section class="panel" aria-label="Outcome of the rollout">
      <h2>
        <VerdictIcon verdict={row.editMatches} /> {describeVerdict(row)}{' '}
        {row.basis === 'attempt' && <span class="muted">scored when the agent tried it</span>}
      </h2>
      <p>
        {STOPS[row.stop]}
        {row.detail === undefined ? '.' : `: ${excerpt(row.detail, 400)}`} {NEXT_STEPS[row.stop]}
      </p>
      {row.target && (
        <EditComparison
          actual={made}
          wanted={wanted.find(({ name }) => name === made?.name) ?? wanted[0]}
          runs={[run]}
          titles={['This rollout', row.target.source === 'golden' ? 'Passing run' : 'Expected']}
        />
      )}
    </section>
  );
}
