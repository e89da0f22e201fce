import { dropProbabilities, likeliestStretch } from '../../stats/change-point';
import type { Interval } from '../../stats/clustered';
import { wilsonInterval } from '../../stats/wilson';
import { groupBy } from '../../transcript/group-by';
import type { Run } from '../../transcript/run';
import { counted, percent } from '../../transcript/text';
import { describeSetting, describeVerdicts, type Conclusion } from '../conclusion';
import { describeMistake } from '../mistake';
import { comparisonKey, latestOf, rateOf, type Scored } from '../tally';
import { CONFIDENCE, turnsBefore } from './search';

const MOST_UNKNOWN_PER_KNOWN = 0.5;

/** The outcomes of the rollouts in which the agent wrote this message anew. */
export interface TurnResult {
  index: number;
  fixed: number;
  /** The rollouts with a known outcome. */
  samples: number;
  unknown: number;
  share: number | null;
  /** The 95% interval of `share`. */
  interval: Interval;
  /** How likely this is to be the last turn from which the mistake can be avoided. */
  probability: number;
  /** Whether the search settled on this turn. */
  decisive: boolean;
  rollouts: Scored[];
}

/** Where in a run its failure became certain. */
export interface Location extends Conclusion {
  /** Whether the rollouts were enough for an answer. */
  isSettled: boolean;
  /** Every turn that could have been tried. */
  turns: TurnResult[];
}

function describeCount({ fixed, samples }: Pick<TurnResult, 'fixed' | 'samples'>): string {
  return `${fixed} of ${samples}`;
}

function pooled(turns: readonly TurnResult[]): Pick<TurnResult, 'fixed' | 'samples'> {
  return {
    fixed: turns.reduce((sum, { fixed }) => sum + fixed, 0),
    samples: turns.reduce((sum, { samples }) => sum + samples, 0),
  };
}

function isReproduced(turns: readonly TurnResult[]): boolean {
  return turns.some(({ fixed, samples }) => fixed < samples);
}

/** `drop` is the number of turns from which the mistake can still be avoided. */
function describeSettled(turns: readonly TurnResult[], drop: number): string {
  const decisive = turns[drop - 1];
  const [before, after] = [pooled(turns.slice(0, drop)), pooled(turns.slice(drop))];
  if (!decisive)
    return `The failure was all but certain from the agent's first turn: ${describeCount(after)} rollouts fixed it. Look at the prompt, the tools or the request.`;
  if (drop < turns.length)
    return `The failure became certain at message ${decisive.index}. Rerolls from there or earlier fixed ${describeCount(before)}; from later, ${describeCount(after)}.`;
  return !isReproduced(turns)
    ? `The failure did not reproduce: all ${counted(before.samples, 'rollout')} avoided it, even from message ${decisive.index}.`
    : `The failure was not certain before message ${decisive.index}, the last turn that could avoid it. Rerolls from there fixed ${describeCount(decisive)}.`;
}

function describeUnsettled(turns: readonly TurnResult[], probabilities: readonly number[]): string {
  if (pooled(turns).samples === 0) return 'No verdict: no rollout showed whether it was fixed.';
  const { first, last } = likeliestStretch(probabilities, CONFIDENCE);
  const nameOf = (drop: number): string =>
    drop === 0 ? 'the start' : `message ${turns[drop - 1]?.index ?? ''}`;
  const most = Math.max(...probabilities);
  return `Not settled: the failure became certain between ${nameOf(first)} and ${nameOf(last)}. The likeliest is ${nameOf(probabilities.indexOf(most))} (${percent(most)}).`;
}

/**
 * Many unknown outcomes make the result doubtful, because a rollout that leaves the logged path is
 * more likely both to be a fix and to end as unknown.
 */
function describeDoubt(lost: readonly TurnResult[]): string | undefined {
  const unknown = lost.reduce((sum, turn) => sum + turn.unknown, 0);
  const known = pooled(lost);
  if (unknown <= known.samples * MOST_UNKNOWN_PER_KNOWN) return undefined;
  return `Not settled: rerolls from message ${lost[0]?.index ?? ''} or later fixed ${describeCount(known)}, but ${unknown} more ended as unknown and may have been fixes.`;
}

function describeCaveats({ agent, user }: Scored, turns: readonly TurnResult[]): string[] {
  const decisive = turns.slice(0, -1).find((turn) => turn.decisive);
  return [
    decisive &&
      `Look at message ${decisive.index} and at what answered it. If the share fixed drops only once, the chance that it drops there is at least ${100 * CONFIDENCE}%.`,
    agent.temperature === 0 &&
      user.temperature === 0 &&
      'Both models ran at temperature 0, so the rollouts from one turn are close to one try.',
  ].filter((note) => typeof note === 'string');
}

/** What one search's rollouts show. Undefined if there are none. */
export function locationOf(source: Run, rollouts: readonly Scored[]): Location | undefined {
  const [first] = rollouts;
  if (!first?.mistake) return undefined;
  const byTurn = groupBy(rollouts, ({ at }) => at);
  const tried = turnsBefore(source, first.mistake).map((index) => {
    const members = (byTurn.get(index) ?? []).toSorted((a, b) => a.sample - b.sample);
    return { index, members, ...rateOf(members.map(({ fixed }) => fixed)) };
  });
  const probabilities = dropProbabilities(tried);
  const drop = probabilities.findIndex((probability) => probability >= CONFIDENCE);
  const turns = tried.map(({ index, members, yes, no, unknown }, place): TurnResult => {
    const samples = yes + no;
    return {
      index,
      fixed: yes,
      samples,
      unknown,
      share: samples > 0 ? yes / samples : null,
      interval: samples > 0 ? wilsonInterval(yes / samples, samples) : [0, 1],
      probability: probabilities[place + 1] ?? 0,
      decisive: false,
      rollouts: members,
    };
  });
  const doubt =
    drop < 0 ? describeUnsettled(turns, probabilities) : describeDoubt(turns.slice(drop));
  const decisive = turns[drop - 1];
  if (decisive && doubt === undefined && isReproduced(turns)) decisive.decisive = true;
  return {
    headline: doubt ?? describeSettled(turns, drop),
    mistake: describeMistake(first.mistake),
    notes: [...describeCaveats(first, turns), ...describeVerdicts(rollouts)],
    setting: `${counted(rollouts.length, 'rollout')}, from ${byTurn.size} of ${counted(turns.length, 'turn')}. ${describeSetting(rollouts)}`,
    isSettled: doubt === undefined,
    turns,
  };
}

/** Each search among a run's stored rollouts, newest first. Agents and environments are never mixed. */
export function locationsOf(source: Run, stored: readonly Scored[]): Location[] {
  const searches = groupBy(
    stored.filter(({ isSearch }) => isSearch),
    (each) => comparisonKey({ ...each, at: 0 }),
  );
  return [...searches.values()]
    .sort((a, b) => latestOf(b).createdAt.localeCompare(latestOf(a).createdAt))
    .flatMap((rollouts) => locationOf(source, rollouts) ?? []);
}

export function describeTurn(turn: TurnResult): string {
  const { samples, unknown, interval } = turn;
  if (samples === 0) return unknown > 0 ? `${unknown} unknown` : 'not tried';
  const more = unknown > 0 ? `, ${unknown} more unknown` : '';
  return `fixed ${describeCount(turn)} (95% interval ${interval.map(percent).join(' to ')})${more}`;
}
