import type { ChatModel } from '../models/chat-model';
import { concurrently, type WorkOptions } from '../models/concurrently';
import { isLocalFault } from '../models/model-error';
import type { RunRef } from '../transcript/refs';
import {
  armOf,
  describeDeclined,
  isPrepared,
  withoutIdleControls,
  withRewrite,
  type PlannedArm,
} from './plan';
import type { PreparedArm } from './sampling';
import { rewriteFor } from './stored-rewrites';

/**
 * Has the judge write the replies that are missing. An arm that it fails on, or declines, is
 * reported and left out.
 */
export async function writeReplies(
  arms: readonly PlannedArm[],
  judge: ChatModel | undefined,
  options: WorkOptions,
  listener: { onNote(note: string): void; onFailure(message: string): void },
): Promise<PreparedArm[]> {
  const written = new Map<PlannedArm, PreparedArm>();
  const declined: RunRef[] = [];
  const write = async (planned: PlannedArm, signal: AbortSignal): Promise<void> => {
    if (isPrepared(planned)) return;
    const { start, arm } = planned;
    try {
      const rewrite = await rewriteFor(start, arm, judge, signal);
      if ('declined' in rewrite) {
        declined.push(start.ref);
        listener.onNote(`Run ${start.ref.run} has no ${arm} arm: ${describeDeclined(rewrite)}`);
      } else written.set(planned, withRewrite(planned, rewrite));
    } catch (error) {
      if (!isLocalFault(error)) throw error;
      listener.onFailure(`Run ${start.ref.run} has no ${arm} arm: ${error.message}`);
    }
  };

  // The golden replies come first, since they decide which controls are needed, and how long.
  const isGolden = (planned: PlannedArm): boolean => armOf(planned) === 'golden';
  await concurrently(arms.filter(isGolden), options, write);
  const left = arms.filter((arm) => !isGolden(arm) || isPrepared(arm) || written.has(arm));
  const needed = withoutIdleControls(left, declined);
  const others = needed.filter((planned) => !isGolden(planned));
  await concurrently(others, options, write);
  return needed.flatMap((planned) =>
    isPrepared(planned) ? planned : (written.get(planned) ?? []),
  );
}
