import { InvalidArgumentError } from 'commander';
import type { JudgeChoice } from '../analysis/loaded-run';
import {
  ARMS,
  describeFailure,
  describeVerdict,
  findEligiblePoints,
  findRerollPoint,
  isFailure,
  planReroll,
  runRollouts,
  STOPS,
} from '../api';
import type { LogService } from '../api/service';
import type { ArmChoice } from '../reroll/plan';
import type { Arm, Rollout } from '../reroll/rollout';
import type { RerollPoint } from '../reroll/start-point';
import { distinctRefs, type RunRef } from '../transcript/refs';
import { judgeChoiceOf, scanAtEndpoint } from './judging';
import { refsOf, withLogs, type Log } from './logs';
import { cancellable } from './models';
import { runOption, wholeNumber } from './options';
import { fail, note, print, printJson } from './output';
import { printResults } from './results';
import {
  confirmPlan,
  rolloutCommand,
  rolloutSettingsOf,
  terminalListener,
  type RolloutOptions,
} from './rollouts';

interface RerollOptions extends RolloutOptions {
  run?: number;
  at?: number;
  golden?: number;
  arms?: Arm[];
  text?: string;
  samples: number;
}

function parseArms(text: string): Arm[] {
  const arms = text.split(',').map((name) => ARMS.find((arm) => arm === name.trim()));
  if (!arms.every((arm) => arm !== undefined))
    throw new InvalidArgumentError(`Arms are ${ARMS.join(', ')}.`);
  return [...new Set(arms)];
}

function armsOf({ arms, text }: RerollOptions): ArmChoice[] {
  const chosen = arms ?? [text === undefined ? 'golden' : 'custom', 'unchanged'];
  if (chosen.includes('custom') !== Boolean(text?.trim()))
    throw new Error('The custom arm and --text go together.');
  return chosen.map((arm) => ({ arm, text: arm === 'custom' ? text : undefined }));
}

async function pointsOf(
  service: LogService,
  logs: readonly Log[],
  options: RerollOptions,
  judgeChoice: JudgeChoice,
): Promise<RerollPoint[]> {
  const { run, at } = options;
  if (run === undefined) {
    if (at !== undefined || options.golden !== undefined)
      throw new Error('--at and --golden need --run.');
    return findEligiblePoints(service, refsOf(logs, 'failed'), judgeChoice);
  }
  const log = logs[0]?.path ?? '';
  const golden = options.golden === undefined ? undefined : { log, run: options.golden };
  if (golden && (await service.run(golden)).outcome !== 'passed')
    throw new Error(`Run ${golden.run} did not pass, so it cannot be the golden run.`);
  return [await findRerollPoint(service, { log, run }, { at, golden, judgeChoice })];
}

function report(ref: RunRef, rollout: Rollout, { json }: RerollOptions): void {
  const { messages, arm, sample, stop, drift = [] } = rollout;
  const name = `run ${ref.run} ${arm} #${sample}`;
  if (json) printJson({ ...ref, ...rollout, messages: messages.length });
  else print(`${name}: ${describeVerdict(rollout)}. ${STOPS[stop]}.`);
  if (isFailure(stop)) fail(`${name}: ${describeFailure(rollout)}`);
  if (drift.length > 0 && sample === 0)
    note(`${name}: the environment no longer gives the logged result at ${drift.join(', ')}.`);
}

async function rerollRuns(service: LogService, logs: Log[], options: RerollOptions): Promise<void> {
  if (logs.length === 0) return;
  const arms = armsOf(options);
  const settings = await rolloutSettingsOf(options);
  const findPoints = (): Promise<RerollPoint[]> =>
    pointsOf(service, logs, options, judgeChoiceOf(options));
  let points = await findPoints();
  if (settings.judge && arms.some(({ arm }) => arm === 'golden')) {
    // The judge's marks on the golden runs decide which facts are worked in.
    const goldens = distinctRefs(points.flatMap(({ golden }) => golden ?? []));
    await scanAtEndpoint(service, goldens, ['probe'], options);
    points = await findPoints();
  }

  const plan = await planReroll(service, points, arms, settings);
  for (const { ref, arm, reason } of plan.leftOut) {
    // In a batch, some runs are bound not to suit an arm.
    const tell = options.run === undefined || arm === 'think' ? note : fail;
    tell(`Run ${ref.run} has no ${arm} arm: ${reason}.`);
  }
  if (plan.arms.length === 0 || !(await confirmPlan(plan, options.samples, options))) return;

  const listener = terminalListener((rollout, { ref }) => report(ref, rollout, options));
  const rollouts = await cancellable(options, (work) =>
    runRollouts(plan, options.samples, work, listener),
  );
  const ids = new Set(rollouts.map(({ id }) => id));
  if (ids.size > 0 && !options.json) await printResults(service, logs, ({ id }) => ids.has(id));
}

export const reroll = rolloutCommand('reroll')
  .description('continue failed runs from a rewritten reply, beside controls')
  .addOption(runOption('reroll only this run'))
  .option(
    '--at <index>',
    "the agent's message to rewrite, or to insert a reply before",
    wholeNumber(0),
  )
  .option('--golden <n>', 'the golden run, in the same log (default: the best)', wholeNumber(0))
  .option(
    '--arms <a,b>',
    `any of ${ARMS.join(', ')} (default: golden or custom, and unchanged)`,
    parseArms,
  )
  .option('--text <reply>', "the custom arm's reply")
  .option('--samples <k>', 'rollouts for each arm, stored ones included', wholeNumber(1), 1)
  .action(withLogs(rerollRuns));
