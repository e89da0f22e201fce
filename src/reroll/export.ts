import type { OpenLog } from '../analysis/open-log';
import { objectAt } from '../formats/fields';
import { writeChat } from '../formats/readers/chat';
import { policyHashOf } from '../store/policy-hash';
import type { Run } from '../transcript/run';
import { groupNameOf, runOfRollout, type Rollout } from './rollout';

/**
 * Writes rollouts as a log in their source's format or, if Untold cannot write that, as OpenAI
 * chat.
 */
export function logOfRollouts(
  log: OpenLog,
  rollouts: readonly { run: number; value: Rollout }[],
): object {
  const { format } = log.file;
  const trials = new Map<string | undefined, number>();
  const runs: Run[] = [];
  const records = rollouts.map(({ run: position, value: rollout }) => {
    const { sample, at, stop, agent, user, environment, toolModel, firstEditCorrected } = rollout;
    const source = log.run(position);
    const run = { ...runOfRollout(source, rollout), trial: trials.get(source.task) ?? 0 };
    trials.set(source.task, run.trial + 1);
    runs.push(run);
    const record = format.write?.(objectAt(log.file.record(position)), run, at) ?? writeChat(run);
    return {
      ...record,
      untold: {
        run: position,
        variant: groupNameOf(rollout),
        loggedPolicyHash: rollout.variation && policyHashOf(source),
        sample,
        at,
        stop,
        agent,
        user,
        environment,
        toolModel,
        firstEditCorrected,
        fixed: rollout.fixed,
      },
    };
  });
  if (!format.write || !format.listKey) return records;
  const header = log.file.header();
  return { ...(format.writeHeader?.(header, runs) ?? header), [format.listKey]: records };
}
