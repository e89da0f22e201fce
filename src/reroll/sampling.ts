import { randomUUID } from 'node:crypto';
import { concurrently, type WorkOptions } from '../models/concurrently';
import { contentKey, Store } from '../store/store';
import { memoize } from '../transcript/memoize';
import type { Run } from '../transcript/run';
import { isOwn } from './agents/agent';
import type { Brief } from './brief';
import { expectedUsage } from './estimate';
import { mistakeKey } from './mistake';
import { playRollout, type RolloutContext } from './play';
import type { Rewrite } from './rewrite';
import { doubtsAbout } from './rewrite-checks';
import type { Flaw, Rollout, RolloutSetup } from './rollout';
import { scoreWithJudge, scoreWithoutJudge } from './scoring';
import type { StartPoint } from './start-point';
import { knownBrief, needsBrief } from './stored-briefs';
import { deservesRetry, isOutOfDate, ROLLOUTS, setupKey, withoutRetried } from './stored-rollouts';

/** One version of one run's reply, ready to be played any number of times. */
export interface PreparedArm {
  start: StartPoint;
  context: RolloutContext;
  setup: RolloutSetup;
  /** Why a good result would prove less than it seems to. */
  warnings: string[];
  flaws: Flaw[];
  brief: Brief;
}

/**
 * A placeholder key for a brief that the judge has yet to write, so that no stored rollout matches
 * the arm.
 */
const UNWRITTEN = 'unwritten';

export function withBrief(arm: PreparedArm, brief: Brief): PreparedArm {
  return { ...arm, brief, setup: { ...arm.setup, brief: brief.key } };
}

/** The run that an arm's rollouts continue. */
export function briefedSource({ start, brief }: PreparedArm): Run {
  return brief.source === 'judge' ? { ...start.source, brief: brief.text } : start.source;
}

/** @param grounds What the judge's answer showed about the reply, if a judge wrote it. */
export function prepareArm(
  start: StartPoint,
  context: RolloutContext,
  { arm, reply, variation }: Pick<RolloutSetup, 'arm' | 'reply' | 'variation'>,
  grounds: Pick<Rewrite, 'unsupported' | 'workedOut'> = {},
): PreparedArm {
  const { source, at, target, mistake, eligible } = start;
  const { agent, user, environment, judge } = context;
  const brief = knownBrief(start);
  const setup = {
    arm,
    at,
    reply,
    variation,
    target,
    mistake,
    eligible,
    environment: environment.name,
    tools: environment.toolsNamed === undefined ? undefined : contentKey(environment.toolsNamed),
    brief: judge && needsBrief(start, judge.model.name) ? UNWRITTEN : brief.key,
    toolModel: environment.toolModel,
    basis: environment.basis,
    agent: isOwn(agent.identity)
      ? agent.identity
      : { ...agent.identity, temperature: source.agent.temperature },
    user: { model: user.name, temperature: source.user.temperature },
  };
  const isInformative = reply !== undefined && (arm === 'golden' || arm === 'custom');
  const doubts = isInformative ? doubtsAbout(start, { ...grounds, reply }) : [];
  const warnings = doubts.map(({ warning }) => warning);
  const flaws = [...new Set([...start.flaws, ...doubts.flatMap(({ flaw }) => flaw ?? [])])];
  return { start, context, setup, warnings, flaws, brief };
}

export function isControl({ setup }: PreparedArm): boolean {
  return setup.arm === 'unchanged' && !setup.variation;
}

function isScoredFor({ setup }: PreparedArm, { mistake, score }: Rollout): boolean {
  return (
    !setup.mistake || (score !== undefined && mistakeKey(mistake) === mistakeKey(setup.mistake))
  );
}

/**
 * Whether a rollout stopped, when it was played for another mistake, too early to be scored against
 * this one.
 */
function stoppedTooSoon(arm: PreparedArm, rollout: Rollout): boolean {
  if (rollout.stop !== 'first-edit' || isScoredFor(arm, rollout)) return false;
  return scoreWithoutJudge(arm.start.source, rollout, arm.setup.mistake).fixed === null;
}

/** The sample number of each stored rollout that has been read, by its id. It never changes. */
const sampleNumbersOf = memoize<PreparedArm, Map<string, number>>(() => new Map());

/** The rollouts that are stored for an arm, in order, without those that should be played again. */
export function storedSamples(arm: PreparedArm): Rollout[] {
  return usableAmong(arm, new Store(arm.start.ref.log).read(ROLLOUTS, arm.start.runKey).values);
}

/** Skips the files that are known to hold other samples, or a large batch would take quadratic time. */
function storedSample(arm: PreparedArm, sample: number): Rollout | undefined {
  const { ref, runKey } = arm.start;
  const numbers = sampleNumbersOf(arm);
  const mayBeIt = (id: string): boolean => (numbers.get(id) ?? sample) === sample;
  const { values } = new Store(ref.log).read(ROLLOUTS, runKey, mayBeIt);
  for (const each of values) numbers.set(each.id, each.sample);
  return usableAmong(arm, values).find((each) => each.sample === sample);
}

function usableAmong(arm: PreparedArm, values: readonly Rollout[]): Rollout[] {
  const { start, setup, context } = arm;
  const key = setupKey(setup);
  const current = values.filter((each) => !isOutOfDate(each, start.source, start.states));
  const usable = withoutRetried(current).filter(
    (each) => setupKey(each) === key && !deservesRetry(each, context) && !stoppedTooSoon(arm, each),
  );
  const latestBySample = new Map(usable.map((each) => [each.sample, each]));
  return [...latestBySample.values()].sort((a, b) => a.sample - b.sample);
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
  const { start, setup, context, warnings, flaws } = arm;
  const source = briefedSource(arm);
  const result = await context.budget.runJob(expectedUsage(source, setup, context), () =>
    playRollout(source, setup, context, signal),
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
    fixed: null,
    flaws,
  };
  // The rollout is stored before the judge is asked, so that it is not lost if the judge fails.
  return store(start, scoreWithoutJudge(start.source, rollout, setup.mistake));
}

async function store({ ref, runKey }: StartPoint, rollout: Rollout): Promise<Rollout> {
  await new Store(ref.log).write(ROLLOUTS, runKey, rollout.id, rollout);
  return rollout;
}

async function scoreAndStore(
  { start, setup: { mistake }, context: { judge }, flaws }: PreparedArm,
  stored: Rollout,
  signal: AbortSignal,
): Promise<Rollout> {
  const rollout = scoreWithoutJudge(start.source, { flaws, ...stored }, mistake);
  const scored =
    !rollout.score && mistake?.kind === 'findings' && judge
      ? await scoreWithJudge(start.source, rollout, mistake, judge, signal)
      : rollout;
  return scored.score ? store(start, scored) : scored;
}

/** Plays and scores a sample, unless another process has done so since the work was planned. */
export function playOnce(arm: PreparedArm, sample: number, signal: AbortSignal): Promise<Rollout> {
  const { start, setup } = arm;
  return new Store(start.ref.log).exclusively(
    ROLLOUTS,
    start.runKey,
    `${setupKey(setup)}-${sample}`,
    signal,
    async () => {
      const rollout = storedSample(arm, sample) ?? (await playAndStore(arm, sample, signal));
      return isScoredFor(arm, rollout) ? rollout : scoreAndStore(arm, rollout, signal);
    },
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
    const unscored = stored.filter((each) => !isScoredFor(arm, each));
    for (const rollout of stored) if (!unscored.includes(rollout)) onRollout(rollout, arm.start);
    const left = [...unscored.map(({ sample }) => sample), ...missingSamples(stored, samples)];
    return left.map((sample) => ({ arm, sample }));
  });
  // The arms take turns, with the control first, so that they stay comparable if the batch is cut
  // short.
  jobs.sort((a, b) => a.sample - b.sample || Number(isControl(b.arm)) - Number(isControl(a.arm)));
  await concurrently(jobs, options, async ({ arm, sample }, signal) =>
    onRollout(await playOnce(arm, sample, signal), arm.start),
  );
}
