import { messagesKept } from '../store/conversation-hash';
import type { RunStates } from '../store/run-state';
import { contentKey, type Collection } from '../store/store';
import type { Run } from '../transcript/run';
import type { RolloutContext } from './play';
import {
  isFailure,
  rollout,
  rolloutSetup,
  type Caps,
  type Rollout,
  type RolloutSetup,
  type Stop,
} from './rollout';

export const ROLLOUTS: Collection<Rollout> = {
  name: 'rollouts',
  schema: rollout,
  keyedBy: 'rollouts',
};

const whatIsPlayed = rolloutSetup.omit({ mistake: true });

const CAP_OF: Partial<Record<Stop, keyof Caps>> = {
  'step-cap': 'steps',
  'token-cap': 'tokens',
  'time-cap': 'seconds',
};

/** The mistake is left out, since a rollout can be scored against another without being played again. */
export function setupKey(setup: RolloutSetup): string {
  return contentKey(whatIsPlayed.parse(setup));
}

/**
 * Whether to play a rollout again: it failed, it hit a cap that is now higher, or it needed an
 * approval that can now be asked for.
 */
export function deservesRetry({ stop, caps, couldAsk }: Rollout, context: RolloutContext): boolean {
  if (stop === 'unapproved') return context.environment.canAsk === true && !couldAsk;
  const cap = CAP_OF[stop];
  return (
    isFailure(stop) || (cap !== undefined && caps !== undefined && context.caps[cap] > caps[cap])
  );
}

/** One run's rollouts, oldest first, without those that were cut short and then played again. */
export function withoutRetried(rollouts: readonly Rollout[]): Rollout[] {
  const keyOf = (each: Rollout): string => `${each.sample} ${setupKey(each)}`;
  const inOrder = rollouts.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  const latest = new Map(inOrder.map((each) => [keyOf(each), each]));
  const wasCutShort = ({ stop }: Rollout): boolean =>
    isFailure(stop) || stop === 'unapproved' || stop in CAP_OF;
  return inOrder.filter((each) => !wasCutShort(each) || latest.get(keyOf(each)) === each);
}

/**
 * Whether a change to the logged run has made a rollout's result meaningless. Adding messages to
 * the run does not.
 */
export function isOutOfDate(each: Rollout, source: Run, { now, first }: RunStates): boolean {
  const then = each.runState ?? first;
  if (then.expected !== now.expected) return true;
  // Only failed runs are eligible, so this detects a new grade even for a rollout that has no
  // stored state.
  if (each.eligible && source.outcome === 'passed') return true;
  // If the run now passes, there is nothing to recover from. An experiment's trials do not depend
  // on the grade, so they are kept.
  const measuresRecovery = each.recovered !== null && !each.variation;
  if (measuresRecovery && then.outcome === 'failed' && now.outcome === 'passed') return true;
  if (then.conversation === now.conversation) return false;
  return messagesKept(source.messages, then) === undefined;
}
