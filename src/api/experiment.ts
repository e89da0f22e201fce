import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { JudgeChoice } from '../analysis/loaded-run';
import type { RunEntry } from '../analysis/summaries/log-summary';
import type { WorkOptions } from '../models/concurrently';
import { mistakeOfFindings } from '../reroll/choose-mistake';
import type { PlannedArm } from '../reroll/plan';
import { prepareArm } from '../reroll/sampling';
import type { StartPoint } from '../reroll/start-point';
import { parseVariant, type Variant } from '../reroll/variants';
import { contentKey, Store } from '../store/store';
import { writeWhole } from '../store/write-whole';
import { groupBy } from '../transcript/group-by';
import type { RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import { entriesOf } from './check';
import {
  planRollouts,
  runRollouts,
  type RolloutListener,
  type RolloutPlan,
  type RolloutSettings,
} from './rollout-plan';
import type { LogService } from './service';
import { sourceRun } from './source-run';

export interface ExperimentRequest {
  log: string;
  /** The variants' names, such as `baseline` or `enforced-think+infodis`. */
  variants: readonly string[];
  /** The judge whose reviews supply the findings and the tools' kinds. */
  judgeChoice: JudgeChoice;
  /** Task ids, or run ids for runs that have no task. If this is undefined, every task is run. */
  tasks?: readonly string[] | undefined;
}

export interface ExperimentPlan extends RolloutPlan {
  log: string;
  variants: string[];
  /** One run of each task, which gives the task's brief, policy and tools. */
  positions: number[];
}

function readVariant(name: string): Variant {
  return parseVariant(name, (path) => new TextDecoder().decode(readFileSync(path)));
}

function isGradedByLog({ outcome, isOutcomeSetByUser }: RunEntry): boolean {
  return !isOutcomeSetByUser && (outcome === 'passed' || outcome === 'failed');
}

/** The positions of each task's runs. A run with no task is a task of its own. */
function runsByTask(
  entries: readonly RunEntry[],
  tasks: readonly string[] | undefined,
): [number, ...number[]][] {
  const unknown = tasks?.find(
    (task) => !entries.some((entry) => (entry.task ?? entry.id) === task),
  );
  if (unknown !== undefined) throw new Error(`The log has no task ${unknown}.`);
  const usable = entries.filter(
    ({ task, id = '', outcome, opening }) =>
      outcome !== 'crashed' && opening !== '' && (tasks?.includes(task ?? id) ?? true),
  );
  if (usable.length === 0) throw new Error('The log has no such task with a user in it.');
  const byTask = groupBy(usable, ({ task, position }) => task ?? position);
  return [...byTask.values()].map(([first, ...others]) => [
    first.position,
    ...others.map(({ position }) => position),
  ]);
}

/** A trial starts afresh, at the user's first message. */
async function startOfTask(
  service: LogService,
  ref: RunRef,
  judgeChoice: JudgeChoice,
): Promise<StartPoint> {
  const [source, { keys, states }] = await Promise.all([
    sourceRun(service, ref, judgeChoice),
    service.storageOf(ref),
  ]);
  const at = source.messages.findIndex(({ role }) => role === 'user');
  const unscored = { target: undefined, eligible: false, mistake: undefined, flaws: [] };
  return { ref, runKey: keys.rollouts, states, source, at, ...unscored };
}

/** With no grade, a trial is scored against findings, so each task starts from its first run that has some. */
async function startsWithFindings(
  service: LogService,
  { log, judgeChoice }: ExperimentRequest,
  tasks: readonly number[][],
): Promise<StartPoint[]> {
  const starts: StartPoint[] = [];
  for (const positions of tasks) {
    for (const run of positions) {
      const start = await startOfTask(service, { log, run }, judgeChoice);
      const { findings } = await service.analyse(start.ref, { judgeChoice });
      const mistake = mistakeOfFindings(start.source, findings);
      if (!mistake) continue;
      starts.push({ ...start, mistake });
      break;
    }
  }
  return starts;
}

/** Notes on how the trials will be scored, for an environment that cannot grade. */
function describeScoring(isUngraded: boolean, tasks: number, withFindings: number): string[] {
  if (!isUngraded)
    return ['Only the live environment can grade a trial, so pass rates will be unknown.'];
  if (withFindings === 0)
    return [
      'The variants will be compared only by length and disclosure. To count how often each repeats the findings, review the log and name a judge model.',
    ];
  const leftOut = tasks - withFindings;
  return leftOut > 0 ? [`Left out, with no finding to repeat: ${counted(leftOut, 'run')}.`] : [];
}

/** Plans each of a log's tasks under each variant of the agent's prompt. */
export async function planExperiment(
  service: LogService,
  request: ExperimentRequest,
  settings: RolloutSettings,
): Promise<ExperimentPlan> {
  const { log, judgeChoice } = request;
  const variants = request.variants.map(readVariant);
  const entries = await entriesOf(service, log);
  const canGrade = settings.environment.kind === 'live';
  const isUngraded = !entries.some(isGradedByLog);
  const tasks = runsByTask(entries, request.tasks);
  const judged =
    isUngraded && !canGrade && settings.judge
      ? await startsWithFindings(service, request, tasks)
      : [];
  const starts =
    judged.length > 0
      ? judged
      : await Promise.all(tasks.map(([run]) => startOfTask(service, { log, run }, judgeChoice)));
  const positions = starts.map(({ ref }) => ref.run);
  const hasReact = starts.some(({ source }) => source.harness.callStyle === 'react');

  const plan = await planRollouts(service, settings, async (contextFor) => {
    const arms: PlannedArm[] = [];
    for (const { name, instructions, think, userModel } of variants) {
      if (think !== undefined && hasReact)
        throw new Error(
          `The variant ${name} changes the think tool, which a ReAct agent does not have.`,
        );
      if (think === 'enforced' && settings.ownAgent)
        throw new Error(
          `Untold cannot make your own agent think, as the variant ${name} needs. Use optional-think, or a prompt:FILE that asks for it.`,
        );
      const variation = { name, instructions, think };
      for (const start of starts)
        arms.push(
          prepareArm(start, await contextFor(start, userModel), { arm: 'unchanged', variation }),
        );
    }
    return arms;
  });
  if (settings.ownAgent && variants.some(({ instructions, think }) => instructions || think))
    plan.notes.unshift(
      'A variant reaches your agent in the system message, in the "instructions" field and in the tools. If your agent ignores those, every variant is the baseline.',
    );
  if (!canGrade) plan.notes.unshift(...describeScoring(isUngraded, tasks.length, judged.length));
  return { ...plan, log, positions, variants: variants.map(({ name }) => name) };
}

/** Writes a variant's trials as a log beside the stored results, and returns its path. */
export async function saveTrials(
  service: LogService,
  log: string,
  variant: string,
  ids: readonly string[],
): Promise<string> {
  // The folder is named by the trials, so that no other experiment's log is ever written over.
  const folder = join(new Store(log).folder, 'experiments', contentKey(ids.toSorted()).slice(0, 8));
  const path = join(folder, `${variant.replace(/[^\w+-]+/g, '_').slice(0, 80)}.traj.json`);
  if (existsSync(path)) return path;
  await mkdir(folder, { recursive: true });
  await writeWhole(path, JSON.stringify(await service.rolloutsAsLog(log, ids)));
  return path;
}

/** Plays the plan, and gives the path of a log for each variant. */
export async function runExperiment(
  service: LogService,
  plan: ExperimentPlan,
  trials: number,
  options: WorkOptions,
  listener: RolloutListener,
): Promise<string[]> {
  const rollouts = await runRollouts(plan, trials, options, listener);
  const byVariant = groupBy(rollouts, ({ variation }) => variation?.name);
  const paths: string[] = [];
  for (const variant of plan.variants) {
    const ids = byVariant.get(variant)?.map(({ id }) => id);
    if (ids) paths.push(await saveTrials(service, plan.log, variant, ids));
  }
  return paths;
}
