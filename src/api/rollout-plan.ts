import { LogNames } from '../analysis/log-names';
import type { Budget } from '../models/budget';
import type { ChatModel } from '../models/chat-model';
import type { WorkOptions } from '../models/concurrently';
import { differencesFromLog } from '../reroll/differences';
import {
  createEnvironments,
  type EnvironmentChoice,
  type Environments,
} from '../reroll/environments/registry';
import {
  estimatorOf,
  isPrepared,
  writeReplies,
  type Estimate,
  type PlannedArm,
} from '../reroll/plan';
import type { RolloutContext } from '../reroll/play';
import type { Caps, Rollout } from '../reroll/rollout';
import { sampleArms, type PreparedArm } from '../reroll/sampling';
import type { StartPoint } from '../reroll/start-point';
import { groupBy } from '../transcript/group-by';
import { distinctRefs } from '../transcript/refs';
import type { Party, Run } from '../transcript/run';
import type { LogService } from './service';
import { prepareStores } from './stored-results';

/** Who plays rollouts, where, and within what limits. */
export interface RolloutSettings {
  /** @param userModel A variant's own choice of the simulated user. */
  modelsFor(source: Run, userModel?: string): Promise<Record<Party, ChatModel>>;
  /** Writes the rewritten replies. Without one, the material is inserted word for word. */
  judge: ChatModel | undefined;
  environment: EnvironmentChoice;
  caps: Caps;
  budget: Budget;
}

/** Rollouts that have not been played, for a front end to show and have confirmed. */
export interface RolloutPlan {
  arms: PlannedArm[];
  /** How the rollouts will differ from the log, and why a good result might mislead. */
  notes: string[];
  estimate: (samples: number) => Estimate;
  settings: RolloutSettings;
  environments: Environments;
  /** Records the runs in their stores, as they were when the plan was made. */
  recordRuns: () => Promise<void>;
}

export interface RolloutListener {
  /** Gets the warnings about replies that the judge has just written. Throw to play no rollout. */
  confirmWarnings(warnings: string[]): Promise<void> | void;
  onRollout(rollout: Rollout, start: StartPoint): void;
  /** Something that bears on the results, and came to light during a rollout. */
  onNote(note: string): void;
  /** An arm that had to be left out. */
  onFailure(message: string): void;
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

/** Makes a plan of the arms that `planArms` gives. It sends no request and starts no program. */
export async function planRollouts(
  service: LogService,
  settings: RolloutSettings,
  planArms: (contextFor: ContextFor) => Promise<PlannedArm[]>,
): Promise<RolloutPlan> {
  const { budget, caps } = settings;
  const environments = await createEnvironments(settings.environment, service);
  const arms = await planArms(async ({ ref, source }, userModel) => {
    const { assistant, user } = await settings.modelsFor(source, userModel);
    const models = { assistant: budget.metered(assistant), user: budget.metered(user) };
    return { models, environment: await environments.forRun(ref.log, source), budget, caps };
  });
  const differences = arms.flatMap(({ start, context: { models } }) =>
    differencesFromLog(start.source, models.assistant.name, models.user.name),
  );
  const notes = [...new Set(differences), ...describeWarnings(arms.filter(isPrepared))];
  const estimate = estimatorOf(arms, budget.limits.prices);
  const recordRuns = await prepareStores(
    service,
    arms.map(({ start }) => start.ref.log),
  );
  return { arms, notes, estimate, settings, environments, recordRuns };
}

/** Plays a plan until each arm has `samples` rollouts, and gives them all, stored ones included. */
export async function runRollouts(
  { arms, settings: { judge, budget }, environments, recordRuns }: RolloutPlan,
  samples: number,
  options: WorkOptions,
  listener: RolloutListener,
): Promise<Rollout[]> {
  const rollouts: Rollout[] = [];
  try {
    await recordRuns();
    const writer = judge && budget.metered(judge);
    const prepared = await writeReplies(arms, writer, options, (message) =>
      listener.onFailure(message),
    );
    const planned = new Set(arms);
    const newWarnings = describeWarnings(prepared.filter((arm) => !planned.has(arm)));
    if (newWarnings.length > 0) await listener.confirmWarnings(newWarnings);

    const told = new Set(prepared.flatMap(({ warnings }) => warnings));
    await sampleArms(prepared, samples, options, (rollout, start) => {
      for (const warning of rollout.warnings ?? []) {
        if (!told.has(warning)) listener.onNote(warning);
        told.add(warning);
      }
      rollouts.push(rollout);
      listener.onRollout(rollout, start);
    });
  } finally {
    await environments.close();
  }
  return rollouts;
}
