import { randomUUID } from 'node:crypto';
import { concurrently, type WorkOptions } from '../models/concurrently';
import { contentKey, Store } from '../store/store';
import { expectedUsage } from './estimate';
import { playRollout, type RolloutContext } from './play';
import { warningsAbout } from './rewrite-checks';
import type { Rollout, RolloutSetup } from './rollout';
import type { StartPoint } from './start-point';
import { deservesRetry, isOutOfDate, ROLLOUTS, setupKey, withoutRetried } from './stored-rollouts';

/** One version of one run's reply, ready to be played any number of times. */
export interface PreparedArm {
  start: StartPoint;
  context: RolloutContext;
  setup: RolloutSetup;
  /** Why a good result would prove less than it seems to. */
  warnings: string[];
}

export function prepareArm(
  start: StartPoint,
  context: RolloutContext,
  { arm, reply, variation }: Pick<RolloutSetup, 'arm' | 'reply' | 'variation'>,
): PreparedArm {
  const { source, at, target, eligible } = start;
  const { models, environment } = context;
  const setup = {
    arm,
    at,
    reply,
    variation,
    target,
    eligible,
    environment: environment.name,
    tools: environment.toolsNamed === undefined ? undefined : contentKey(environment.toolsNamed),
    basis: environment.basis,
    agent: { model: models.assistant.name, temperature: source.agent.temperature },
    user: { model: models.user.name, temperature: source.user.temperature },
  };
  const isInformative = reply !== undefined && (arm === 'golden' || arm === 'custom');
  return { start, context, setup, warnings: isInformative ? warningsAbout(source, at, reply) : [] };
}

/** The rollouts that are stored for an arm, in order, without those that should be played again. */
export function storedSamples({ start, setup, context }: PreparedArm): Rollout[] {
  const key = setupKey(setup);
  const { values } = new Store(start.ref.log).read(ROLLOUTS, start.runKey);
  const current = values.filter((each) => !isOutOfDate(each, start.source, start.states));
  return withoutRetried(current)
    .filter((each) => setupKey(each) === key && !deservesRetry(each, context))
    .sort((a, b) => a.sample - b.sample);
}

/** The lowest sample numbers that are free, enough to bring the stored rollouts up to `samples`. */
function missingSamples(stored: readonly Rollout[], samples: number): number[] {
  const taken = new Set(stored.map(({ sample }) => sample));
  const numbers = Array.from({ length: samples }, (_, sample) => sample);
  return numbers.filter((sample) => !taken.has(sample)).slice(0, samples - stored.length);
}

async function playAndStore(
  arm: PreparedArm,
  sample: number,
  signal: AbortSignal,
): Promise<Rollout> {
  const { start, setup, context, warnings } = arm;
  const result = await context.budget.runJob(expectedUsage(start.source, setup, context), () =>
    playRollout(start.source, setup, context, signal),
  );
  const rollout = {
    id: randomUUID(),
    createdAt: new Date().toISOString(),
    sample,
    caps: context.caps,
    couldAsk: context.environment.canAsk,
    runState: start.states.now,
    ...setup,
    ...result,
    warnings: [...warnings, ...(result.warnings ?? [])],
  };
  await new Store(start.ref.log).write(ROLLOUTS, start.runKey, rollout.id, rollout);
  return rollout;
}

/** Plays a sample, unless another process has played it since the work was planned. */
function playOnce(arm: PreparedArm, sample: number, signal: AbortSignal): Promise<Rollout> {
  const { start, setup } = arm;
  return new Store(start.ref.log).exclusively(
    ROLLOUTS,
    start.runKey,
    `${setupKey(setup)}-${sample}`,
    signal,
    async () =>
      storedSamples(arm).find((each) => each.sample === sample) ??
      (await playAndStore(arm, sample, signal)),
  );
}

/** Brings each arm up to `samples` rollouts. Stored ones are reported first, and not paid for again. */
export async function sampleArms(
  arms: readonly PreparedArm[],
  samples: number,
  options: WorkOptions,
  onRollout: (rollout: Rollout, start: StartPoint) => void,
): Promise<void> {
  const jobs = arms.flatMap((arm) => {
    const stored = storedSamples(arm).slice(0, samples);
    for (const rollout of stored) onRollout(rollout, arm.start);
    return missingSamples(stored, samples).map((sample) => ({ arm, sample }));
  });
  // Taking the arms in turn leaves them comparable if the batch is cut short.
  jobs.sort((a, b) => a.sample - b.sample);
  await concurrently(jobs, options, async ({ arm, sample }, signal) =>
    onRollout(await playOnce(arm, sample, signal), arm.start),
  );
}
