import type { Stage } from '../../reroll/roll-out';
import {
  rolloutSetup,
  type Caps,
  type Rollout,
  type RolloutSetup,
  type Stop,
} from '../../reroll/rollout';
import { contentKey } from '../../store/store';

// Which stored rollouts count.

const CAP_OF: Partial<Record<Stop, keyof Caps>> = {
  'step-cap': 'steps',
  'token-cap': 'tokens',
  'time-cap': 'seconds',
};

export function setupKey(setup: RolloutSetup): string {
  return contentKey(rolloutSetup.parse(setup));
}

/** Whether what cut a rollout short is gone: a model's failure, a lower cap, or nobody to ask. */
export function deservesRetry({ stop, caps, couldAsk }: Rollout, stage: Stage): boolean {
  if (stop === 'unapproved') return stage.environment.canAsk === true && !couldAsk;
  const cap = CAP_OF[stop];
  return (
    stop === 'error' || (cap !== undefined && caps !== undefined && stage.caps[cap] > caps[cap])
  );
}

/** One run's rollouts, oldest first, without those that were cut short and then played again. */
export function standing(rollouts: readonly Rollout[]): Rollout[] {
  const keyOf = (rollout: Rollout): string => `${rollout.sample} ${setupKey(rollout)}`;
  const inOrder = rollouts.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  const latest = new Map(inOrder.map((rollout) => [keyOf(rollout), rollout]));
  const wasCutShort = ({ stop }: Rollout): boolean =>
    stop === 'error' || stop === 'unapproved' || stop in CAP_OF;
  return inOrder.filter(
    (rollout) => !wasCutShort(rollout) || latest.get(keyOf(rollout)) === rollout,
  );
}
