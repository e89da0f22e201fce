import { addUsage, NO_USAGE, type Usage } from '../models/chat-model';
import { concurrently, type WorkOptions } from '../models/concurrently';
import { expectedUsage } from '../reroll/estimate';
import { locationOf, type Location } from '../reroll/locate/location';
import { nextRound, turnsBefore } from '../reroll/locate/search';
import { isPrepared } from '../reroll/plan';
import { writeBriefs } from '../reroll/plan-briefs';
import type { Rollout } from '../reroll/rollout';
import { playOnce, prepareArm, storedSamples, type PreparedArm } from '../reroll/sampling';
import { scoringUsage } from '../reroll/scoring';
import type { StartPoint } from '../reroll/start-point';
import { rateOf, type Rate } from '../reroll/tally';
import { whyNotFixable } from '../reroll/unscorable';
import { counted } from '../transcript/text';
import {
  planRollouts,
  warningsOnce,
  type RolloutListener,
  type RolloutPlan,
  type RolloutSettings,
} from './rollout-plan';
import type { LogService } from './service';

const MOST_TURNS = 200;

const HOW_IT_ENDS =
  'The search stops as soon as one turn stands out, often after about 20 rollouts.';

function ratesOf(played: readonly Rollout[][]): Rate[] {
  return played.map((rollouts) => rateOf(rollouts.map(({ fixed }) => fixed)));
}

/** The estimated usage of this many rollouts, spread evenly over the turns. */
function usageOf(arms: readonly PreparedArm[], rollouts: number): Usage {
  const total = arms
    .flatMap(({ start: { source }, setup, context }) => [
      expectedUsage(source, setup, context),
      scoringUsage(source, setup.mistake),
    ])
    .reduce(addUsage, NO_USAGE);
  const scaled = (count: number): number => Math.ceil((count * rollouts) / arms.length);
  return {
    requests: scaled(total.requests),
    inputTokens: scaled(total.inputTokens),
    outputTokens: scaled(total.outputTokens),
  };
}

/**
 * Plans a search for the turn at which a run's mistake became certain. The plan's `propose` takes
 * the maximum number of rollouts, stored ones included.
 */
export async function planLocate(
  service: LogService,
  point: StartPoint,
  settings: RolloutSettings,
): Promise<RolloutPlan> {
  const obstacle = whyNotFixable(point, settings.judge !== undefined);
  if (obstacle) throw new Error(obstacle.reason);
  const turns = point.mistake ? turnsBefore(point.source, point.mistake) : [];
  if (turns.length > MOST_TURNS)
    throw new Error(
      `Run ${point.ref.run} has ${turns.length} turns to search, and the limit is ${MOST_TURNS}. Reroll it from a message of your choice instead.`,
    );

  const plan = await planRollouts(service, settings, async (contextFor) => {
    const context = await contextFor(point);
    return turns.map((at) => {
      const arm = prepareArm({ ...point, at, eligible: false }, context, { arm: 'fresh' });
      return { ...arm, setup: { ...arm.setup, isSearch: true as const } };
    });
  });
  const arms = plan.arms.filter(isPrepared);
  const stored = arms.map(storedSamples);
  const propose: RolloutPlan['propose'] = (most) => {
    const isOver = nextRound(ratesOf(stored), most).length === 0;
    const left = isOver ? 0 : most - stored.flat().length;
    const work = isOver ? 'no new rollout' : `at most ${counted(left, 'rollout')}`;
    const beforeRollouts = plan.propose(0);
    const estimate = addUsage(beforeRollouts.estimate, usageOf(arms, left));
    return { ...beforeRollouts, work, estimate, power: HOW_IT_ENDS };
  };
  return { ...plan, propose };
}

/**
 * Rerolls from the most informative turns, until one turn is the clear answer or there are `most`
 * rollouts.
 */
async function search(
  arms: readonly PreparedArm[],
  most: number,
  options: WorkOptions,
  onRollout: RolloutListener['onRollout'],
): Promise<Rollout[]> {
  const turns = arms.map((arm) => ({
    arm,
    taken: new Set(storedSamples(arm).map(({ sample }) => sample)),
    played: new Array<Rollout>(),
  }));
  // The first jobs are the stored rollouts. They are not played again, but any that lacks a score
  // is scored.
  let jobs = turns.flatMap((turn) => [...turn.taken].map((sample) => ({ turn, sample })));
  do {
    await concurrently(jobs, options, async ({ turn, sample }, signal) => {
      const rollout = await playOnce(turn.arm, sample, signal);
      turn.played.push(rollout);
      onRollout(rollout, turn.arm.start);
    });
    const places = nextRound(ratesOf(turns.map(({ played }) => played)), most);
    jobs = places
      .flatMap((place) => turns[place] ?? [])
      .map((turn) => ({ turn, sample: takeNumber(turn.taken) }));
  } while (jobs.length > 0);
  return turns.flatMap(({ played }) => played);
}

function takeNumber(taken: Set<number>): number {
  let sample = 0;
  while (taken.has(sample)) sample++;
  taken.add(sample);
  return sample;
}

/** Plays a plan from `planLocate`, and says what its rollouts show. */
export async function runLocate(
  { arms, propose, settings, environments, recordRuns }: RolloutPlan,
  most: number,
  options: WorkOptions,
  listener: Pick<RolloutListener, 'onRollout' | 'onNote'>,
): Promise<Location | undefined> {
  settings.budget.expect(propose(most).estimate);
  try {
    await recordRuns();
    const briefed = await writeBriefs(arms.filter(isPrepared), options, (note) =>
      listener.onNote(note),
    );
    const noteWarnings = warningsOnce(listener);
    const rollouts = await search(briefed, most, options, (rollout, start) => {
      noteWarnings(rollout);
      listener.onRollout(rollout, start);
    });
    return briefed[0] && locationOf(briefed[0].start.source, rollouts);
  } finally {
    await environments.close();
  }
}
