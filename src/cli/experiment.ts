import { STOPS, type Rollout } from '../reroll/rollout';
import { VARIANT_NAMES } from '../reroll/variants';
import { describeEstimate, describePower } from '../study/rerolls/estimate';
import { readVariant, specimensOf, trialBranches, writeTrials } from '../study/rerolls/experiment';
import { topUp, usagesLeft, type Branch } from '../study/rerolls/rerolling';
import type { Study } from '../study/study';
import { groupBy } from '../transcript/group-by';
import { contrastLogs } from './contrast';
import { openLog, withLogs, type Log } from './logs';
import { confirmRequests, paced } from './models';
import { wholeNumber } from './options';
import { fail, note } from './output';
import { stageCommand, withStage, type StageOptions } from './stage';

interface ExperimentOptions extends StageOptions {
  variants: string[];
  trials: number;
  tasks?: string[];
}

const commaList = (text: string): string[] => [
  ...new Set(text.split(',').map((part) => part.trim())),
];

async function runExperiment(
  study: Study,
  [log, ...others]: Log[],
  options: ExperimentOptions,
): Promise<void> {
  if (others.length > 0) throw new Error('An experiment takes its tasks from one log.');
  if (!log) return;
  const variants = options.variants.map(readVariant);
  const unknown = options.tasks?.find((task) => !log.entries.some((entry) => entry.task === task));
  if (unknown !== undefined) throw new Error(`The log has no task ${unknown}.`);
  const positions = specimensOf(
    log.entries.filter(({ task = '' }) => options.tasks?.includes(task) ?? true),
  );
  if (positions.length === 0) throw new Error('The log has no such task with a user in it.');
  if (options.env !== 'live') note('Only --env live can grade a trial, so pass^k will be unknown.');

  const trials: Rollout[] = [];
  await withStage(study, options, async (stageOf, budget) => {
    const branches: Branch[] = [];
    for (const variant of variants) {
      branches.push(
        ...(await trialBranches(study, log.path, positions, variant, (source) =>
          stageOf(log.path, source, variant.userModel),
        )),
      );
    }
    note(describePower(positions.length * options.trials, positions.length));
    const usages = (await usagesLeft(study, branches))(options.trials);
    if (!(await confirmRequests(describeEstimate(usages, options.prices), options))) return;
    await paced(options, (pace) =>
      topUp(study, branches, options.trials, pace, (trial, { plan }) => {
        const { stop, detail, variation } = trial;
        trials.push(trial);
        const name = `[${trials.length}/${branches.length * options.trials}] ${variation?.name ?? ''}, task ${plan.source.task ?? plan.ref.run}`;
        if (stop === 'error') fail(`${name}: ${detail ?? ''}`);
        else note(`${name}: ${STOPS[stop]}.`);
      }),
    );
    note(`This used ${budget.describe()}.`);
  });

  for (const warning of new Set(trials.flatMap(({ warnings = [] }) => warnings))) note(warning);
  const byVariant = groupBy(trials, ({ variation }) => variation?.name);
  const written: Log[] = [];
  for (const { name } of variants.filter((variant) => byVariant.has(variant.name))) {
    const path = await writeTrials(study, log.path, name, byVariant.get(name) ?? [], positions);
    written.push(...(await openLog(study, path, options.config)));
  }
  await contrastLogs(study, written, options);
}

export const experiment = stageCommand('experiment')
  .description("run the log's tasks from the start under prompt variants, and compare them")
  .option(
    '--variants <a,b>',
    `${VARIANT_NAMES.join(', ')}, prompt:FILE or user:MODEL; join with + to combine`,
    commaList,
    ['baseline', 'infodis'],
  )
  .option('--trials <k>', 'trials of each task, stored ones included', wholeNumber(1), 1)
  .option('--tasks <a,b>', 'only these task ids', commaList)
  .action(withLogs(runExperiment));
