import { randomUUID } from 'node:crypto';
import type { Usage } from '../../models/chat-model';
import { concurrently, type Pace } from '../../models/concurrently';
import { isSameModel } from '../../models/model-name';
import { cautionsOn } from '../../reroll/rewrite-checks';
import { rollOut, type Stage } from '../../reroll/roll-out';
import type { Arm, Rollout, RolloutSetup } from '../../reroll/rollout';
import { ROLLOUTS } from '../../store/collections';
import { contentKey, Store } from '../../store/store';
import type { Participant, Run } from '../../transcript/run';
import type { Study } from '../study';
import { expectedUsage } from './estimate';
import type { Departure } from './reroll-plan';
import { deservesRetry, setupKey } from './samples';

/** One arm of one run, ready to be sampled. */
export interface Branch {
  plan: Departure;
  stage: Stage;
  setup: RolloutSetup;
  warnings: string[];
}

export interface Job extends Branch {
  sample: number;
}

export function branchOf(
  plan: Departure,
  stage: Stage,
  arm: Arm,
  reply: string | undefined,
): Branch {
  const { source, at, target, eligible } = plan;
  const { models, environment } = stage;
  const setup = {
    arm,
    at,
    reply,
    target,
    eligible,
    environment: environment.name,
    tools: environment.toolsNamed === undefined ? undefined : contentKey(environment.toolsNamed),
    basis: environment.basis,
    agent: { model: models.assistant.name, temperature: source.agent.temperature },
    user: { model: models.user.name, temperature: source.user.temperature },
  };
  const isInformative = reply !== undefined && (arm === 'golden' || arm === 'custom');
  return { plan, stage, setup, warnings: isInformative ? cautionsOn(source, at, reply) : [] };
}

/** Each way in which a reroll's models are not known to be those of the log. */
export function departuresFromLog(source: Run, agentModel: string, userModel: string): string[] {
  const describe = (who: string, logged: Participant, model: string): string[] => {
    const notes = [];
    if (logged.model === undefined)
      notes.push(`The log does not name its ${who}; ${model} plays it.`);
    else if (!isSameModel(logged.model, model))
      notes.push(`The log's ${who} was ${logged.model}; ${model} plays it.`);
    if (logged.temperature === undefined)
      notes.push(`The ${who}'s temperature is unknown; the model's default is used.`);
    if (logged.reasoningEffort === undefined)
      notes.push(`The ${who}'s reasoning effort is unknown; a reasoning model uses its default.`);
    return notes;
  };
  const notes = [
    ...describe('agent', source.agent, agentModel),
    ...describe('simulated user', source.user, userModel),
  ];
  if (source.brief === undefined)
    notes.push('The log has no task brief; the simulated user goes by its logged messages.');
  return notes;
}

/** The rollouts already stored for a branch, but for those that are to be played again. */
export async function samplesOf(study: Study, { plan, setup, stage }: Branch): Promise<Rollout[]> {
  const key = setupKey(setup);
  const { values } = await study.rollouts(plan.ref);
  return values.filter((each) => setupKey(each) === key && !deservesRetry(each, stage));
}

export function usageOf({ plan, setup, stage }: Branch): Usage {
  // A reply that is given costs no request.
  return expectedUsage(plan.source, setup.reply === undefined ? plan.at - 1 : plan.at, stage);
}

/** What each rollout would use that is still needed to reach a number of samples. */
export async function usagesLeft(
  study: Study,
  branches: readonly Branch[],
): Promise<(samples: number) => Usage[]> {
  const tallies: { stored: number; usage: Usage }[] = [];
  for (const branch of branches)
    tallies.push({ stored: (await samplesOf(study, branch)).length, usage: usageOf(branch) });
  return (samples) =>
    tallies.flatMap(({ stored, usage }) =>
      new Array<Usage>(Math.max(0, samples - stored)).fill(usage),
    );
}

/** Jobs for `count` further samples of a branch, under the lowest numbers that are free. */
export function jobsFor(branch: Branch, stored: readonly Rollout[], count: number): Job[] {
  const taken = new Set(stored.map(({ sample }) => sample));
  const free = Array.from({ length: taken.size + count }, (_, sample) => sample).filter(
    (sample) => !taken.has(sample),
  );
  return free.slice(0, Math.max(0, count)).map((sample) => ({ ...branch, sample }));
}

/** Plays the jobs, and stores each rollout as it finishes. */
export async function runJobs(
  jobs: readonly Job[],
  pace: Pace,
  onRollout: (rollout: Rollout, job: Job) => void,
): Promise<void> {
  // Taking the arms in turn leaves them comparable if the batch is cut short.
  const interleaved = jobs.toSorted((a, b) => a.sample - b.sample);
  await concurrently(interleaved, pace, async (job, signal) => {
    const { plan, setup, stage, sample, warnings } = job;
    const result = await stage.budget.afford(usageOf(job), () =>
      rollOut(plan.source, setup, stage, signal),
    );
    const rollout = {
      id: randomUUID(),
      createdAt: new Date().toISOString(),
      sample,
      caps: stage.caps,
      couldAsk: stage.environment.canAsk,
      ...setup,
      ...result,
      warnings: [...warnings, ...(result.warnings ?? [])],
    };
    await new Store(plan.ref.log).write(ROLLOUTS, plan.runKey, rollout.id, rollout);
    onRollout(rollout, job);
  });
}

/** Brings each branch up to `samples` rollouts. Those already stored are reported first, and not paid for again. */
export async function topUp(
  study: Study,
  branches: readonly Branch[],
  samples: number,
  pace: Pace,
  onRollout: (rollout: Rollout, branch: Branch) => void,
): Promise<void> {
  const jobs: Job[] = [];
  for (const branch of branches) {
    const stored = (await samplesOf(study, branch))
      .sort((a, b) => a.sample - b.sample)
      .slice(0, samples);
    for (const rollout of stored) onRollout(rollout, branch);
    jobs.push(...jobsFor(branch, stored, samples - stored.length));
  }
  await runJobs(jobs, pace, onRollout);
}
