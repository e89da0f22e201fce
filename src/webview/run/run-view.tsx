import type { ComponentChildren, JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { describeRollout, reviewStateOf } from '../../api/display';
import { refKey, refOf, type RunAddress } from '../../transcript/refs';
import { runTitle } from '../../transcript/run';
import { TERMS } from '../../transcript/terms';
import { excerpt } from '../../transcript/text';
import { CompareView } from '../comparison/compare-view';
import { Button, Link, Notice } from '../controls';
import { useLoaded } from '../hooks';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import type { Destination, Tab, ViewCommand } from '../protocol';
import { analysisCache, highlightCache, runCache } from '../run-cache';
import { RunIcon } from '../run-icon';
import { Conversation } from './conversation';
import { Diagnosis, Headline } from './diagnosis';
import { Legend } from './legend';
import { RolloutOutcome } from './rollout-outcome';
import { Rollouts } from './rollouts';
import { TaskView } from './task-view';
import { Timeline } from './timeline';

function Actions({
  address,
  needsReview,
  hasFailed,
}: {
  address: RunAddress;
  needsReview: boolean;
  hasFailed: boolean;
}): JSX.Element {
  const { go } = useContext(NavigationContext);
  const execute = (command: ViewCommand) => () => void host.execute(command, address);
  return (
    <div class="actions">
      {address.rollout === undefined ? (
        <>
          {needsReview && (
            <Button icon="checklist" isPrimary title={TERMS.review} onClick={execute('reviewRun')}>
              Review
            </Button>
          )}
          <Button
            icon="debug-rerun"
            isPrimary={!needsReview}
            title={TERMS.reroll}
            onClick={execute('reroll')}
          >
            Reroll
          </Button>
          {hasFailed && (
            <Button icon="save" title={TERMS.test} onClick={execute('saveTest')}>
              Save as test
            </Button>
          )}
        </>
      ) : (
        <Button
          icon="diff"
          onClick={() => go({ ...refOf(address), tab: 'compare', versus: address })}
        >
          Compare with the original
        </Button>
      )}
      <Button
        icon="go-to-file"
        title="Open this run as a text document"
        onClick={execute('openRunAsText')}
      >
        Text
      </Button>
    </div>
  );
}

function Tabs({
  address,
  current,
  titles,
}: {
  address: RunAddress;
  current: Tab;
  titles: Partial<Record<Tab, string>>;
}): JSX.Element {
  const { go } = useContext(NavigationContext);
  return (
    <div class="tabs" role="tablist">
      {(Object.keys(titles) as Tab[]).map((tab) => (
        <button role="tab" aria-selected={tab === current} onClick={() => go({ ...address, tab })}>
          {titles[tab]}
        </button>
      ))}
    </div>
  );
}

interface RunViewProps {
  destination: Destination;
  /** Shown under the run's headline. */
  children: ComponentChildren;
}

export function RunView({ destination, children }: RunViewProps): JSX.Element {
  const { go, nameOfLog, revisions } = useContext(NavigationContext);
  const { tab = 'conversation', versus } = destination;
  const source = refOf(destination);
  const address = { ...source, rollout: destination.rollout };
  const subject = JSON.stringify(address);
  const revision = revisions.log + revisions.labels;
  const { value: run, error } = useLoaded(() => runCache.get(address), subject, revision);
  const { value: highlights, error: highlightsError } = useLoaded(
    () => highlightCache.get(address),
    subject,
    revision,
  );
  const { value: analysis, error: analysisError } = useLoaded(
    () => analysisCache.get(address),
    subject,
    revision,
  );
  const list = useLoaded(
    () => host.rollouts(source),
    refKey(source),
    revisions.log + revisions.rollouts,
  ).value;

  if (!run) return <main class="run">{error !== undefined && <Notice>{error}</Notice>}</main>;
  const rollout = list?.rollouts.find(({ id }) => id === address.rollout);
  const state = analysis && reviewStateOf(analysis);
  const outcome = run.isOutcomeSetByUser ? `marked as ${run.outcome} by you` : run.outcome;
  const facts = [
    nameOfLog(address.log),
    run.outcome !== 'ungraded' && outcome,
    `run ${run.position}`,
    state,
  ];
  const count = (length = 0): string => (length > 0 ? ` ${length}` : '');
  const ofLoggedRun = address.rollout === undefined && {
    compare: 'Compare',
    rollouts: `Rollouts${count(list?.rollouts.length)}`,
  };
  const titles = {
    conversation: 'Conversation',
    diagnosis: `Findings${count(analysis?.findings.length)}`,
    task: 'Task',
    ...ofLoggedRun,
  };
  return (
    <main class="run" key={subject}>
      <header class="run-header tabbed">
        <div class="headline">
          <RunIcon outcome={run.outcome} checked={analysis} />
          <h1>
            {rollout ? (
              <Link onClick={() => go({ ...source, tab: 'rollouts' })}>{runTitle(run)}</Link>
            ) : (
              runTitle(run)
            )}
          </h1>
          <span class="muted">
            {rollout ? describeRollout(rollout) : facts.filter(Boolean).join(' · ')}
          </span>
          {run.isOutcomeSetByUser && !rollout && (
            <Link onClick={() => void host.execute('removeMarks', {})}>Remove the mark</Link>
          )}
          <Actions
            hasFailed={run.outcome === 'failed'}
            address={address}
            needsReview={state === 'not reviewed'}
          />
        </div>
        {analysis && (!rollout || analysis.explanation) && <Headline analysis={analysis} />}
        {!rollout && children}
        <div class="headline">
          <Tabs address={address} current={tab} titles={titles} />
          <Timeline
            run={run}
            findings={analysis?.findings ?? []}
            onChoose={(index) => go({ ...address, index })}
          />
        </div>
      </header>
      <div
        class={`run-body ${tab}-tab`}
        key={tab}
        role="tabpanel"
        aria-label={titles[tab]}
        tabIndex={0}
      >
        {analysisError !== undefined && <Notice>{analysisError}</Notice>}
        {tab === 'conversation' && (
          <>
            <Conversation
              {...{ run, highlights, address, destination, analysis }}
              rolloutStart={rollout?.at}
            />
            {rollout && <RolloutOutcome row={rollout} run={run} />}
            {!rollout && run.earlyEnding !== undefined && (
              <Notice>The run ended early: {excerpt(run.earlyEnding, 600)}</Notice>
            )}
          </>
        )}
        {tab === 'diagnosis' && analysis && (
          <Diagnosis address={address} analysis={analysis} outcome={run.outcome} />
        )}
        {tab === 'task' && (
          <TaskView address={source} run={run} editMistakes={analysis?.editMistakes ?? []} />
        )}
        {tab === 'compare' && analysis && (
          <CompareView {...{ address, versus, run, analysis, list }} />
        )}
        {tab === 'rollouts' && list && <Rollouts source={source} run={run} list={list} />}
        {tab === 'rollouts' && (
          <p class="muted">
            A reroll rewrites one reply and lets a model continue the run from there. Each such try
            is a rollout.{' '}
            <Link onClick={() => void host.execute('reroll', address)}>
              {analysis?.golden
                ? 'Reroll with what the passing run said'
                : 'Reroll with a reply of your own'}
            </Link>
            , or{' '}
            <Link onClick={() => void host.execute('rerollWithControls', address)}>
              try several versions of the reply at once
            </Link>
            . Not sure where to start?{' '}
            <Link onClick={() => void host.execute('locate', address)}>
              Find the turn at which the failure became certain
            </Link>
            .
          </p>
        )}
      </div>
      <footer class="run-footer">
        {highlights ? (
          <Legend
            labels={highlights.labels}
            address={address}
            isOffline={state === 'quick check only'}
          />
        ) : (
          <div class="legend">
            <span class="probe muted">{highlightsError ?? 'Finding highlights…'}</span>
          </div>
        )}
      </footer>
    </main>
  );
}
