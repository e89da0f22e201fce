import { contentKey } from '../store/store';
import type { RolloutContext } from './play';
import {
  rollout,
  rolloutSetup,
  type Caps,
  type Rollout,
  type RolloutSetup,
  type Stop,
} from './rollout';

export const ROLLOUTS = { name: 'rollouts', schema: rollout };

const CAP_OF: Partial<Record<Stop, keyof Caps>> = {
  'step-cap': 'steps',
  'token-cap': 'tokens',
  'time-cap': 'seconds',
};

export function setupKey(setup: RolloutSetup): string {
  return contentKey(rolloutSetup.parse(setup));
}

/** Whether what cut a rollout short is gone: a model's failure, a lower cap, or nobody to ask. */
export function deservesRetry({ stop, caps, couldAsk }: Rollout, context: RolloutContext): boolean {
  if (stop === 'unapproved') return context.environment.canAsk === true && !couldAsk;
  const cap = CAP_OF[stop];
  return (
    stop === 'error' || (cap !== undefined && caps !== undefined && context.caps[cap] > caps[cap])
  );
}

/** One run's rollouts, oldest first, without those that were cut short and then played again. */
export function withoutRetried(rollouts: readonly Rollout[]): Rollout[] {
  const keyOf = (each: Rollout): string => `${each.sample} ${setupKey(each)}`;
  const inOrder = rollouts.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  const latest = new Map(inOrder.map((each) => [keyOf(each), each]));
  const wasCutShort = ({ stop }: Rollout): boolean =>
    stop === 'error' || stop === 'unapproved' || stop in CAP_OF;
  return inOrder.filter((each) => !wasCutShort(each) || latest.get(keyOf(each)) === each);
}
