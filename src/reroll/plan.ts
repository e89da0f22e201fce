import type { Prices } from '../models/budget';
import type { ChatModel, Usage } from '../models/chat-model';
import { concurrently, type WorkOptions } from '../models/concurrently';
import { isLocalFault } from '../models/model-error';
import { groupBy } from '../transcript/group-by';
import { refKey } from '../transcript/refs';
import { counted } from '../transcript/text';
import { describeEstimate, describePower, expectedUsage } from './estimate';
import type { RolloutContext } from './play';
import type { Rewrite, WrittenArm } from './rewrite';
import { loggedReply, type Arm } from './rollout';
import { prepareArm, storedSamples, usageOf, type PreparedArm } from './sampling';
import type { RerollPoint } from './start-point';
import { knownRewrite, rewriteFor } from './stored-rewrites';

const INSERTED_AS_QUOTED =
  'The golden facts were inserted as quoted, and may clash with the reply. A judge model would weave them in.';

/** An arm whose reply the judge has yet to write. */
interface UnwrittenArm {
  start: RerollPoint;
  context: RolloutContext;
  arm: WrittenArm;
}

export type PlannedArm = PreparedArm | UnwrittenArm;

/** An arm to play. Without a text, its reply is the logged one or is written for it. */
export interface ArmChoice {
  arm: Arm;
  text?: string | undefined;
}

export function isPrepared(planned: PlannedArm): planned is PreparedArm {
  return 'setup' in planned;
}

function withRewrite(
  { start, context, arm }: UnwrittenArm,
  { reply, warnings }: Rewrite,
): PreparedArm {
  const prepared = prepareArm(start, context, { arm, reply });
  return { ...prepared, warnings: [...warnings, ...prepared.warnings] };
}

/** Prepares an arm as far as that takes no request. */
export function planArm(
  start: RerollPoint,
  context: RolloutContext,
  { arm, text }: ArmChoice,
  judge: string | undefined,
): PlannedArm {
  if (arm === 'unchanged')
    return prepareArm(start, context, { arm, reply: loggedReply(start.source, start.at) });
  if (arm === 'custom' || text !== undefined)
    return prepareArm(start, context, { arm, reply: text });
  const unwritten = { start, context, arm };
  const rewrite = knownRewrite(start, arm, judge);
  if (!rewrite) return unwritten;
  const isInserted = judge === undefined && arm === 'golden';
  return withRewrite(
    unwritten,
    isInserted ? { ...rewrite, warnings: [INSERTED_AS_QUOTED] } : rewrite,
  );
}

/** Has the judge write the replies that are missing. An arm that it fails on is reported and left out. */
export async function writeReplies(
  arms: readonly PlannedArm[],
  judge: ChatModel | undefined,
  options: WorkOptions,
  onFailure: (message: string) => void,
): Promise<PreparedArm[]> {
  const written = new Map<PlannedArm, PreparedArm>();
  await concurrently(arms, options, async (planned, signal) => {
    if (isPrepared(planned)) return;
    const { start, arm } = planned;
    try {
      written.set(planned, withRewrite(planned, await rewriteFor(start, arm, judge, signal)));
    } catch (error) {
      if (!isLocalFault(error)) throw error;
      onFailure(`Run ${start.ref.run} has no ${arm} arm: ${error.message}`);
    }
  });
  return arms.flatMap((planned) => (isPrepared(planned) ? planned : (written.get(planned) ?? [])));
}

export interface Estimate {
  /** The rollouts, requests and tokens that are still needed, in words. */
  spending: string;
  /** The smallest gain that this many rollouts could show, in words. */
  power: string;
}

/** Reads the stored rollouts once, and gives the estimate for any number of samples. */
export function estimatorOf(
  arms: readonly PlannedArm[],
  prices: Prices | undefined,
): (samples: number) => Estimate {
  const needs = arms.map((arm) =>
    isPrepared(arm)
      ? { stored: storedSamples(arm).length, usage: usageOf(arm) }
      : { stored: 0, usage: expectedUsage(arm.start.source, arm.start.at, arm.context) },
  );
  const rewrites = arms.filter((arm) => !isPrepared(arm)).length;
  const rewriting = rewrites > 0 ? `, after ${counted(rewrites, 'rewrite')}` : '';
  const runs = groupBy(arms, ({ start }) => refKey(start.ref)).size;
  const tasks = groupBy(
    arms,
    ({ start: { ref, source } }) => `${source.task ?? ref.run} ${ref.log}`,
  ).size;
  return (samples) => {
    const usages = needs.flatMap(({ stored, usage }) =>
      new Array<Usage>(Math.max(0, samples - stored)).fill(usage),
    );
    return {
      spending: describeEstimate(usages, prices) + rewriting,
      power: describePower(runs * samples, tasks),
    };
  };
}
