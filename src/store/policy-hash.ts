import type { Run } from '../transcript/run';
import { contentKey } from './store';

/** A hash of a run's policy, without what an experiment's variant added to it on purpose. */
export function policyHashOf({ loggedPolicyHash, policy }: Run): string {
  return loggedPolicyHash ?? (policy ? contentKey(policy) : '');
}
