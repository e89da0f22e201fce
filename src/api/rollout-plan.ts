import { LogNames } from '../analysis/log-names';
import type { Budget } from '../models/budget';
import type { ChatModel } from '../models/chat-model';
import type { WorkOptions } from '../models/concurrently';
import { modelAgent } from '../reroll/agents/model-agent';
import type { OwnAgent } from '../reroll/agents/own-agent';
import { describeRole, missingFromLog } from '../reroll/differences';
import {
  createEnvironments,
  type EnvironmentChoice,
  type Environments,
} from '../reroll/environments/registry';
import { failsToReproduce } from '../reroll/headline';
import {
  estimatorOf,
  isPrepared,
  pendingRewrites,
  withAnyReply,
  type Estimate,
  type PlannedArm,
} from '../reroll/plan';
import { describeBrief, pendingBriefs, writeBriefs } from '../reroll/plan-briefs';
import type { RolloutContext } from '../reroll/play';
import type { Caps, Rollout } from '../reroll/rollout';
import { openingRequests, simulationRequests } from '../reroll/sample-requests';
import { isControl, sampleArms, type PreparedArm } from '../reroll/sampling';
import type { StartPoint } from '../reroll/start-point';
import { rateOf } from '../reroll/tally';
import type { ScoringObstacle } from '../reroll/unscorable';
import { writeReplies } from '../reroll/write-replies';
import { groupBy } from '../transcript/group-by';
import { distinctRefs } from '../transcript/refs';
import type { Party, Run } from '../transcript/run';
import { counted } from '../transcript/text';
import {
  briefContents,
  rewriteContents,
  rolloutContents,
  scoringContents,
  simulationContents,
} from './contents';
import { describeAgentVersion } from './own-agent';
import type { Proposal } from './proposal';
import { recordedRisks } from './recorded-risks';
import type { LogService } from './service';
import { prepareStores } from './stored-results';

/** Who plays rollouts, where, and within what limits. */
export interface RolloutSettings {
  /**
   * The user's own agent. Without one, a model plays the agent. The front end must get the user's
   * consent to run it.
   */
  ownAgent?: OwnAgent | undefined;
  /** @param userModel A variant's own choice of the simulated user. */
  modelFor(party: Party, source: Run, userModel?: string): ChatModel;
  /** Writes the rewritten replies, and scores rollouts against findings. */
  judge: ChatModel | undefined;
  environment: EnvironmentChoice;
  caps: Caps;
  budget: Budget;
}

export type RolloutProposal = Proposal & Pick<Estimate, 'power'>;

/** Rollouts that have not been played, for a front end to show and have confirmed. */
export interface RolloutPlan {
  arms: PlannedArm[];
  /** What the log does not record, and why a good result might mislead. */
  notes: string[];
  /**
   * Present if no rollout could be scored. Such a plan returns stored rollouts, but plays no new
   * ones.
   */
  unscorable?: ScoringObstacle;
  /** The proposal for bringing each arm up to this many rollouts. */
  propose: (samples: number) => RolloutProposal;
  settings: RolloutSettings;
  environments: Environments;
  /** Records the runs in their stores, as they were when the plan was made. */
  recordRuns: () => Promise<void>;
}

export interface RolloutListener {
  /** Gets the warnings about replies that the judge has just written. Throw to play no rollout. */
  confirmWarnings(warnings: string[]): Promise<void> | void;
  /** Called if a run's control never made the mistake. Returns whether to play the other arms. */
  confirmUnreproduced?(situation: string): Promise<boolean>;
  onRollout(rollout: Rollout, start: StartPoint): void;
  /** Called with a warning about the results that arose during a rollout. */
  onNote(note: string): void;
  /** Called with the reason when an arm has to be left out. */
  onFailure(message: string): void;
}

/** Returns a function that passes on each warning of a rollout once, unless it is already known. */
export function warningsOnce(
  listener: Pick<RolloutListener, 'onNote'>,
  known: readonly string[] = [],
): (rollout: Rollout) => void {
  const told = new Set(known);
  return ({ warnings = [] }) => {
    for (const warning of warnings) {
      if (!told.has(warning)) listener.onNote(warning);
      told.add(warning);
    }
  };
}

export type ContextFor = (start: StartPoint, userModel?: string) => Promise<RolloutContext>;

/** Each warning once, with the runs that it is about. */
function describeWarnings(arms: readonly PreparedArm[]): string[] {
  const logNames = new LogNames([...new Set(arms.map(({ start }) => start.ref.log))]);
  const warned = arms.flatMap(({ start, warnings }) =>
    warnings.map((warning) => ({ ...start.ref, warning })),
  );
  return [...groupBy(warned, ({ warning }) => warning)].map(([warning, refs]) => {
    const runs = distinctRefs(refs);
    return `${runs.length === 1 ? 'Run' : 'Runs'} ${logNames.runs(runs)}: ${warning}`;
  });
}

function describeRoles(arms: readonly PlannedArm[], ownAgent: OwnAgent | undefined): string[] {
  const agents = arms.map(({ start, context }) =>
    ownAgent
      ? `Agent: your own, ${ownAgent.identity.model}.`
      : describeRole('Agent', start.source.agent, context.agent.identity.model),
  );
  const users = arms.map(({ start, context }) =>
    describeRole('Simulated user', start.source.user, context.user.name),
  );
  return [...new Set([...agents, ...users])];
}

async function proposerOf(
  service: LogService,
  arms: readonly PlannedArm[],
  { judge, environment, ownAgent }: RolloutSettings,
  environments: Environments,
): Promise<RolloutPlan['propose']> {
  const rewrites = await pendingRewrites(arms, judge?.name);
  const briefs = await pendingBriefs(arms);
  const estimateFor = estimatorOf(arms, rewrites, briefs);
  const models = describeRoles(arms, ownAgent);
  const contents = rolloutContents(environment);
  const duties: string[] = [];
  if (arms[0] && rewrites.length > 0) {
    duties.push('rewrites the replies');
    contents.push(...(await rewriteContents(service, arms[0].start.ref)));
  }
  if (arms[0] && briefs.length > 0) {
    duties.push('writes the briefs');
    contents.push(...(await briefContents(service, arms[0].start.ref)));
  }
  const judged = arms.find(({ start }) => start.mistake?.kind === 'findings');
  if (judge && judged) {
    duties.push('scores the rollouts');
    contents.push(...(await scoringContents(service, judged.start.ref)));
  }
  if (judge && duties.length > 0)
    models.push(`Judge: ${judge.name}, which ${new Intl.ListFormat('en-GB').format(duties)}.`);

  const simulated = arms.find(({ context }) => context.environment.toolModel !== undefined);
  if (simulated) {
    const names = new Set(arms.map(({ context }) => context.environment.toolModel));
    models.push(`Tool results that the log lacks: written by ${[...names].join(', ')}.`);
    contents.push(...(await simulationContents(service, simulated.start.ref)));
  }

  const samples: Proposal['samples'] = async () => {
    const planned = arms.find(isPrepared) ?? arms[0];
    if (!planned) return [];
    const { ref, source } = planned.start;
    const recorded = await environments.recorded(ref.log, source);
    const opening = await openingRequests(withAnyReply(planned), recorded);
    const forTools = await simulationRequests(withAnyReply(planned), environments);
    return [...rewrites.slice(0, 1), ...briefs.slice(0, 1), ...opening, ...forTools];
  };
  return (count) => {
    const { work, usage, power } = estimateFor(count);
    return { work, estimate: usage, power, models, contents: [...new Set(contents)], samples };
  };
}

/** Makes a plan of the arms that `planArms` gives. It sends no request and starts no program. */
export async function planRollouts(
  service: LogService,
  settings: RolloutSettings,
  planArms: (contextFor: ContextFor) => Promise<PlannedArm[]>,
): Promise<RolloutPlan> {
  const { budget, caps, ownAgent } = settings;
  const environments = await createEnvironments(settings.environment, service);
  const arms = await planArms(async ({ ref, source }, userModel) => {
    const agent = ownAgent ?? modelAgent(budget.metered(settings.modelFor('assistant', source)));
    const user = budget.metered(settings.modelFor('user', source, userModel));
    const toolTokens = await environments.toolTokens(ref.log, source);
    const masking = await service.masking(ref.log);
    const judge = settings.judge && { model: budget.metered(settings.judge), masking };
    const environment = await environments.forRun(ref.log, source, judge?.model ?? user);
    return { agent, user, environment, toolTokens, budget, caps, judge };
  });
  const missing = arms.flatMap(({ start }) => missingFromLog(start.source, ownAgent !== undefined));
  missing.push(...arms.flatMap((arm) => describeBrief(arm) ?? []));
  const notes = [...new Set(missing), ...describeWarnings(arms.filter(isPrepared))];
  if (ownAgent) notes.push(describeAgentVersion(ownAgent));
  if (settings.environment.kind === 'recorded') notes.push(...(await recordedRisks(service, arms)));
  const propose = await proposerOf(service, arms, settings, environments);
  const recordRuns = await prepareStores(
    service,
    arms.map(({ start }) => start.ref.log),
  );
  return { arms, notes, propose, settings, environments, recordRuns };
}

/**
 * For a single run, the control is played first, so that the user can stop if it never fails. The
 * `fresh` arm goes with it, since it answers a question of its own. A batch has no such step, since
 * dropping runs by their controls would bias its rates.
 */
function armsToPlayFirst(arms: readonly PreparedArm[]): PreparedArm[] {
  const isOneRun = new Set(arms.map(({ start }) => start)).size === 1;
  if (!isOneRun || !arms.some(isControl)) return [];
  return arms.filter((arm) => isControl(arm) || arm.setup.arm === 'fresh');
}

async function isWorthGoingOn(
  played: readonly Rollout[],
  listener: RolloutListener,
): Promise<boolean> {
  const controls = played.filter(({ arm }) => arm === 'unchanged');
  const rate = rateOf(controls.map(({ fixed }) => fixed));
  if (!failsToReproduce(rate)) return true;
  const situation = `The failure did not reproduce in ${counted(rate.yes, 'unchanged rollout')}, so the other arms could show no gain.`;
  return (await listener.confirmUnreproduced?.(situation)) ?? true;
}

/** Plays a plan until each arm has `samples` rollouts, and gives them all, stored ones included. */
export async function runRollouts(
  { arms, unscorable, propose, settings: { judge, budget }, environments, recordRuns }: RolloutPlan,
  samples: number,
  options: WorkOptions,
  listener: RolloutListener,
): Promise<Rollout[]> {
  const { estimate } = propose(samples);
  if (unscorable && estimate.requests > 0) throw new Error(unscorable.reason);
  const rollouts: Rollout[] = [];
  budget.expect(estimate);
  try {
    await recordRuns();
    const writer = judge && budget.metered(judge);
    const written = await writeReplies(arms, writer, options, listener);
    const planned = new Set(arms);
    const newWarnings = describeWarnings(written.filter((arm) => !planned.has(arm)));
    if (newWarnings.length > 0) await listener.confirmWarnings(newWarnings);
    const prepared = await writeBriefs(written, options, (note) => listener.onNote(note));

    const noteWarnings = warningsOnce(
      listener,
      prepared.flatMap(({ warnings }) => warnings),
    );
    const onRollout = (rollout: Rollout, start: StartPoint): void => {
      noteWarnings(rollout);
      rollouts.push(rollout);
      listener.onRollout(rollout, start);
    };
    const first = armsToPlayFirst(prepared);
    const others = prepared.filter((arm) => !first.includes(arm));
    await sampleArms(first, samples, options, onRollout);
    if (others.length > 0 && (await isWorthGoingOn(rollouts, listener)))
      await sampleArms(others, samples, options, onRollout);
  } finally {
    await environments.close();
  }
  return rollouts;
}
