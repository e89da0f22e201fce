import type { JSX } from 'preact';
import {
  describeMistake,
  describeVerdict,
  isAgentFailure,
  STOPS,
  targetActions,
} from '../../api/display';
import type { Stop, Target } from '../../reroll/rollout';
import type { Scored } from '../../reroll/tally';
import { editsOf, effectiveEdits } from '../../transcript/edits';
import type { Run } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { Icon } from '../controls';
import { EditComparison } from './edit-comparison';

const USE_REAL_TOOLS = 'To go further, set untold.environment to "simulated", "live" or "mcp".';

const NEXT_STEPS: Partial<Record<Stop, string>> = {
  'unrecorded-edit': USE_REAL_TOOLS,
  'unrecorded-read': USE_REAL_TOOLS,
  unapproved: 'To be asked about such calls, turn on untold.askToApprove.',
  'step-cap': 'To go further, raise untold.maxSteps.',
  'token-cap': 'To go further, raise untold.maxTokens.',
  'time-cap': 'To go further, raise untold.maxSeconds.',
};

export function nextStepAfter(stop: Stop): string | undefined {
  return NEXT_STEPS[stop];
}

export function VerdictIcon({ row }: { row: Scored }): JSX.Element {
  const verdict = row.mistake ? row.fixed : row.editMatches;
  if (verdict === null) return <Icon name="question" />;
  return (
    <span class={verdict ? 'outcome passed' : 'outcome failed'}>
      <Icon name={verdict ? 'check' : 'close'} />
    </span>
  );
}

/** The edit that the verdict is about, if it is about one. */
function scoredTarget({ mistake, target }: Scored): Target | undefined {
  if (!mistake) return target;
  if (mistake.kind !== 'edit') return undefined;
  return { source: mistake.source, edits: mistake.wanted ? [mistake.wanted] : [] };
}

function ScoredEdit({ row, run }: { row: Scored; run: Run }): JSX.Element | null {
  const target = scoredTarget(row);
  if (!target) return null;
  const { index, quote = '' } = row.score?.evidence ?? {};
  const made = row.mistake
    ? editsOf(run).find((call) => call.index === index && quote.endsWith(call.argumentsText))
    : effectiveEdits(run).find((call) => call.index >= row.at);
  const wanted = targetActions(run, target);
  return (
    <EditComparison
      actual={made}
      wanted={wanted.find(({ name }) => name === made?.name) ?? wanted[0]}
      runs={[run]}
      titles={['This rollout', target.source === 'golden' ? 'Passing run' : 'Expected']}
    />
  );
}

/** How one rollout ended, and why it counts as fixed or not. */
export function RolloutOutcome({ row, run }: { row: Scored; run: Run }): JSX.Element {
  const { mistake, score, stop, detail } = row;
  return (
    <section class="panel" aria-label="Outcome of the rollout">
      <h2>
        <VerdictIcon row={row} /> {describeVerdict(row)}{' '}
        {score?.judge !== undefined && <span class="muted">according to {score.judge}</span>}
      </h2>
      {score && <p>{score.reason}</p>}
      <p>
        {STOPS[stop]}
        {detail === undefined || isAgentFailure(stop) ? '.' : `: ${excerpt(detail, 400)}`}{' '}
        {nextStepAfter(stop)}
      </p>
      {isAgentFailure(stop) && <pre class="agent-failure">{detail}</pre>}
      {mistake && <p class="muted">The mistake in the logged run: {describeMistake(mistake)}</p>}
      <ScoredEdit row={row} run={run} />
    </section>
  );
}
