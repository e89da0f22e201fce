import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { describeEnding, describeTurn, describeVerdict } from '../../api/display';
import type { Location, TurnResult } from '../../reroll/locate/location';
import type { RunRef } from '../../transcript/refs';
import type { Run } from '../../transcript/run';
import { gistOfTurn } from '../../transcript/turns';
import { ConclusionView } from '../conclusion';
import { Button, Link } from '../controls';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import { nextStepAfter, VerdictIcon } from './rollout-outcome';
import { kindOf } from './timeline';

function ShareFixed({ turn: { share, interval } }: { turn: TurnResult }): JSX.Element | null {
  if (share === null) return null;
  const [low, high] = interval;
  return (
    <>
      <span class="interval" style={{ bottom: `${100 * low}%`, top: `${100 * (1 - high)}%` }} />
      <span class="share" style={{ bottom: `${100 * share}%` }} />
    </>
  );
}

interface LocationProps {
  source: RunRef;
  run: Run;
  location: Location;
}

/** The run's timeline, with the share fixed and its interval above each turn that was tried. */
function Chart({ source, run, location }: LocationProps): JSX.Element {
  const { go } = useContext(NavigationContext);
  const byIndex = new Map(location.turns.map((turn) => [turn.index, turn]));
  const messages = run.messages.filter(({ answers, role }) => !answers && role !== 'system');
  return (
    <div class="share-chart" role="group" aria-label="Share fixed, by the turn rerolled from">
      <div class="scale caption" aria-hidden="true">
        <span>100%</span>
        <span>fixed</span>
        <span>0%</span>
      </div>
      {messages.map((message) => {
        const { index } = message;
        const turn = byIndex.get(index);
        const label = `Message ${index}: ${turn ? describeTurn(turn) : kindOf(message)}`;
        return (
          <button
            class={turn?.decisive ? 'column decisive' : 'column'}
            title={label}
            aria-label={label}
            tabIndex={-1}
            onClick={() => go({ ...source, index })}
          >
            <span class="plot">{turn && <ShareFixed turn={turn} />}</span>
            <span class="axis">
              <span class={`tick ${kindOf(message)}`} />
            </span>
            <span class="caption">{turn && index}</span>
          </button>
        );
      })}
    </div>
  );
}

function TurnRow({
  source,
  run,
  turn,
}: Omit<LocationProps, 'location'> & { turn: TurnResult }): JSX.Element {
  const { go } = useContext(NavigationContext);
  const { index, decisive, rollouts } = turn;
  return (
    <li class={decisive ? 'decisive' : undefined}>
      <Link onClick={() => go({ ...source, index })}>Message {index}</Link>
      <span class="gist">{gistOfTurn(run, index, 200)}</span>
      <span class="muted">{describeTurn(turn)}</span>
      <span class="verdicts">
        {rollouts.map((row) => {
          const label = `${describeVerdict(row)}. ${describeEnding(row)}`;
          return (
            <button
              title={label}
              aria-label={`Open rollout ${row.sample} from message ${index}. ${label}`}
              onClick={() => go({ ...source, rollout: row.id, index })}
            >
              <VerdictIcon row={row} />
            </button>
          );
        })}
      </span>
    </li>
  );
}

/** Where the failure became certain: a sentence, the chart, and each turn's rollouts. */
export function LocationView({ source, run, location }: LocationProps): JSX.Element {
  const tried = location.turns.filter(({ rollouts }) => rollouts.length > 0);
  const decisive = tried.find((turn) => turn.decisive);
  const unknown = tried.flatMap(({ rollouts }) => rollouts).filter(({ fixed }) => fixed === null);
  const nextSteps = new Set(unknown.flatMap(({ stop }) => nextStepAfter(stop) ?? []));
  return (
    <section class="panel location" aria-label="Where the failure became certain">
      <ConclusionView conclusion={{ ...location, notes: [...location.notes, ...nextSteps] }} />
      <Chart source={source} run={run} location={location} />
      <ul class="turns">
        {tried.map((turn) => (
          <TurnRow source={source} run={run} turn={turn} />
        ))}
      </ul>
      <div class="actions">
        {decisive && (
          <Button
            icon="debug-rerun"
            onClick={() => void host.execute('reroll', { ...source, index: decisive.index })}
          >
            Reroll from message {decisive.index}
          </Button>
        )}
        {!location.isSettled && (
          <Button icon="search" onClick={() => void host.execute('locate', source)}>
            Search further
          </Button>
        )}
      </div>
    </section>
  );
}
