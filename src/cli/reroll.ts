import { InvalidArgumentError } from 'commander';
import type { Budget } from '../models/budget';
import { ARMS, describeVerdict, STOPS, type Arm, type Rollout } from '../reroll/rollout';
import type { Probe } from '../study/dossier';
import { Naming } from '../study/naming';
import { distinctRefs, type RunRef } from '../study/refs';
import { branchesOf, eligiblePlans, forecast, type Cell } from '../study/rerolls/batch';
import { obstacleTo, planReroll, type RerollPlan } from '../study/rerolls/reroll-plan';
import { topUp, type Branch } from '../study/rerolls/rerolling';
import type { Study } from '../study/study';
import { groupBy } from '../transcript/group-by';
import { judgeIfAsked, probeOf } from './judging';
import { refsOf, withLogs, type Log } from './logs';
import { confirmRequests, modelNamed, paced } from './models';
import { runOption, wholeNumber } from './options';
import { fail, note, print, printJson } from './output';
import { printResults } from './results';
import { stageCommand, withStage, type StageOf, type StageOptions } from './stage';

interface RerollOptions extends StageOptions {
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

function armsOf({ arms, text }: RerollOptions): Arm[] {
  const chosen = arms ?? [text === undefined ? 'golden' : 'custom', 'unchanged'];
  if (chosen.includes('custom') !== Boolean(text?.trim()))
    throw new Error('The custom arm and --text go together.');
  return chosen;
}

async function plansOf(
  study: Study,
  logs: readonly Log[],
  options: RerollOptions,
  probe: Probe,
): Promise<RerollPlan[]> {
  const { run, at } = options;
  if (run === undefined) {
    if (at !== undefined || options.golden !== undefined)
      throw new Error('--at and --golden need --run.');
    return eligiblePlans(study, refsOf(logs, 'failed'), probe);
  }
  const log = logs[0]?.path ?? '';
  const golden = options.golden === undefined ? undefined : { log, run: options.golden };
  if (golden && (await study.run(golden)).outcome !== 'passed')
    throw new Error(`Run ${golden.run} did not pass, so it cannot be the golden run.`);
  return [await planReroll(study, { log, run }, { at, golden, probe })];
}

function canRun(plan: RerollPlan, arm: Arm, options: RerollOptions): boolean {
  const obstacle = obstacleTo(plan, arm);
  // In a batch, some runs are bound not to suit an arm.
  const report = options.run === undefined || arm === 'think' ? note : fail;
  if (obstacle) report(`Run ${plan.ref.run} has no ${arm} arm: ${obstacle}.`);
  return obstacle === undefined;
}

async function cellsOf(
  study: Study,
  logs: readonly Log[],
  options: RerollOptions,
  stageOf: StageOf,
  budget: Budget,
): Promise<Cell[]> {
  const arms = armsOf(options);
  let plans = await plansOf(study, logs, options, probeOf(options));
  if (arms.includes('golden') && options.judgeModel !== undefined) {
    const goldens = distinctRefs(plans.flatMap(({ golden }) => golden ?? []));
    plans = await plansOf(
      study,
      logs,
      options,
      await judgeIfAsked(study, goldens, ['probe'], options, budget),
    );
  }
  const cells: Cell[] = [];
  for (const plan of plans) {
    const stage = await stageOf(plan.ref.log, plan.source);
    for (const arm of arms.filter((each) => canRun(plan, each, options))) {
      cells.push({ plan, stage, arm, text: arm === 'custom' ? options.text : undefined });
    }
  }
  return cells;
}

function report(ref: RunRef, rollout: Rollout, { json }: RerollOptions): void {
  const { messages, arm, sample, stop, detail, drift = [] } = rollout;
  const name = `run ${ref.run} ${arm} #${sample}`;
  if (json) printJson({ ...ref, ...rollout, messages: messages.length });
  else print(`${name}: ${describeVerdict(rollout)}. ${STOPS[stop]}.`);
  if (stop === 'error') fail(`${name}: ${detail ?? ''}`);
  if (drift.length > 0 && sample === 0)
    note(`${name}: the environment no longer gives the logged result at ${drift.join(', ')}.`);
}

/** Gives each warning once, with its runs, before any rollout is paid for. Returns those given. */
function noteWarnings(branches: readonly Branch[], naming: Naming): Set<string> {
  const warned = branches.flatMap(({ plan, warnings }) =>
    warnings.map((warning) => ({ ...plan.ref, warning })),
  );
  const byWarning = groupBy(warned, ({ warning }) => warning);
  for (const [warning, refs] of byWarning) {
    const runs = distinctRefs(refs);
    note(`${runs.length === 1 ? 'Run' : 'Runs'} ${naming.runs(runs)}: ${warning}`);
  }
  return new Set(byWarning.keys());
}

async function rerollRuns(study: Study, logs: Log[], options: RerollOptions): Promise<void> {
  if (logs.length === 0) return;
  const ids = new Set<string>();
  await withStage(study, options, async (stageOf, budget) => {
    const cells = await cellsOf(study, logs, options, stageOf, budget);
    if (cells.length === 0) return;
    const forecastAt = await forecast(study, cells, options.judgeModel, options.prices);
    const { spending, power } = forecastAt(options.samples);
    note(power);
    if (!(await confirmRequests(spending, options))) return;
    await paced(options, async (pace) => {
      const judge =
        options.judgeModel === undefined
          ? undefined
          : budget.metered(await modelNamed(options.judgeModel));
      const branches = await branchesOf(cells, judge, pace, fail);
      const noted = noteWarnings(branches, new Naming(logs.map(({ path }) => path)));
      await topUp(study, branches, options.samples, pace, (rollout, { plan }) => {
        ids.add(rollout.id);
        for (const warning of rollout.warnings ?? []) {
          if (!noted.has(warning)) note(warning);
          noted.add(warning);
        }
        report(plan.ref, rollout, options);
      });
    });
    note(`This used ${budget.describe()}.`);
  });
  if (ids.size > 0 && !options.json) await printResults(study, logs, ({ id }) => ids.has(id));
}

export const reroll = stageCommand('reroll')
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
