import { InvalidArgumentError } from 'commander';
import {
  ARMS,
  comparedWith,
  describeEnding,
  describeFailure,
  describeVerdict,
  findBatchPoints,
  findRerollPoint,
  isFailure,
  listRollouts,
  planReroll,
  runRollouts,
  withFreshArm,
} from '../api';
import type { LogService } from '../api/service';
import type { ArmChoice } from '../reroll/plan';
import type { Arm, Rollout } from '../reroll/rollout';
import type { RerollPoint } from '../reroll/start-point';
import { distinctRefs, type RunRef } from '../transcript/refs';
import { asSentence } from '../transcript/text';
import { judgeChoiceOf, reviewChoiceOf, scanAtEndpoint } from './judging';
import { pathsOf, refsOf, withLogs, type Log } from './logs';
import { cancellable } from './models';
import { runOption, wholeNumber } from './options';
import { fail, note, printJson } from './output';
import { printResults } from './results';
import {
  confirmPlan,
  mistakeOption,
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
  mistake?: string;
  samples: number;
}

const NOTHING_TO_PLAY =
  'No rollout was played. Choose another message with --at, write a reply with --text, or play only the control with --arms unchanged.';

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
): Promise<RerollPoint[]> {
  const { run, at, mistake } = options;
  if (run === undefined) {
    if (at !== undefined || options.golden !== undefined || mistake !== undefined)
      throw new Error('--at, --golden and --mistake need --run.');
    const refs = { failed: refsOf(logs, 'failed'), ungraded: refsOf(logs, 'ungraded') };
    const choices = {
      failed: judgeChoiceOf(options),
      ungraded: await reviewChoiceOf(service, refs.ungraded, options),
    };
    return findBatchPoints(service, refs, choices, options.judgeModel !== undefined);
  }
  const log = logs[0]?.path ?? '';
  const golden = options.golden === undefined ? undefined : { log, run: options.golden };
  if (golden && (await service.run(golden)).outcome !== 'passed')
    throw new Error(`Run ${golden.run} did not pass, so it cannot be the golden run.`);
  const ref = { log, run };
  // A graded run keeps the named judge, because that also selects whose marks on the golden run are
  // used.
  const judgeChoice =
    (await service.run(ref)).outcome === 'ungraded'
      ? await reviewChoiceOf(service, [ref], options)
      : judgeChoiceOf(options);
  return [await findRerollPoint(service, ref, { at, golden, mistake, judgeChoice })];
}

function report(ref: RunRef, rollout: Rollout, { json }: RerollOptions): void {
  const { messages, arm, sample, stop, drift = [] } = rollout;
  const name = `run ${ref.run} ${arm} #${sample}`;
  if (json) printJson({ ...ref, ...rollout, messages: messages.length });
  else note(`${name}: ${describeVerdict(rollout)}. ${describeEnding(rollout)}`);
  if (isFailure(stop)) fail(`${name}: ${describeFailure(rollout)}`);
  if (drift.length > 0 && sample === 0)
    note(`${name}: the environment no longer gives the logged result at ${drift.join(', ')}.`);
}

async function rerollRuns(service: LogService, logs: Log[], options: RerollOptions): Promise<void> {
  if (logs.length === 0) return;
  const arms = armsOf(options);
  const settings = await rolloutSettingsOf(options);
  let points = await pointsOf(service, logs, options);
  const goldens = distinctRefs(points.flatMap(({ golden }) => golden ?? []));
  if (settings.judge && goldens.length > 0 && arms.some(({ arm }) => arm === 'golden')) {
    // The judge's marks on the golden runs decide which facts are added to the reply.
    await scanAtEndpoint(service, goldens, ['probe'], options);
    points = await pointsOf(service, logs, options);
  }

  const choices = options.arms ? arms : withFreshArm(arms, points, settings);
  const plan = await planReroll(service, points, choices, settings);
  for (const { ref, arm, reason, isJudged } of plan.leftOut) {
    // A missing arm is only a note in a batch, where some runs will always lack one.
    const tell = options.run === undefined || arm === 'think' || isJudged ? note : fail;
    tell(`Run ${ref.run} has no ${arm} arm: ${asSentence(reason)}`);
  }
  if (plan.arms.length === 0) note(NOTHING_TO_PLAY);
  if (plan.arms.length === 0 || !(await confirmPlan(plan, options.samples, options))) return;

  const listener = terminalListener((rollout, { ref }) => report(ref, rollout, options), options);
  const rollouts = await cancellable(options, (work) =>
    runRollouts(plan, options.samples, work, listener),
  );
  if (rollouts.length === 0) note(NOTHING_TO_PLAY);
  if (rollouts.length === 0 || options.json) return;
  const stored = await listRollouts(service, pathsOf(logs));
  await printResults(service, comparedWith(new Set(rollouts.map(({ id }) => id)), stored));
}

export const reroll = rolloutCommand('reroll')
  .description('continue runs that went wrong from a rewritten reply, beside controls')
  .addOption(runOption('reroll only this run'))
  .option(
    '--at <index>',
    "the agent's message to rewrite, or to insert a reply before",
    wholeNumber(0),
  )
  .option('--golden <n>', 'the golden run, in the same log (default: the best)', wholeNumber(0))
  .option(
    '--arms <a,b>',
    `any of ${ARMS.join(', ')} (default: golden or custom, unchanged, and with --agent, fresh)`,
    parseArms,
  )
  .option('--text <reply>', "the custom arm's reply")
  .addOption(mistakeOption)
  .option('--samples <k>', 'rollouts for each arm, stored ones included', wholeNumber(1), 1)
  .action(withLogs(rerollRuns));
