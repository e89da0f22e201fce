import type { AnalysisOptions } from '../analysis/analyse';
import {
  contrastLogs,
  describeFailure,
  isFailure,
  listExperiments,
  planExperiment,
  runExperiment,
  STOPS,
  VARIANT_NAMES,
} from '../api';
import type { LogService } from '../api/service';
import type { ExperimentResult } from '../reroll/experiment-results';
import { printContrast } from './contrast';
import { reviewChoiceOf } from './judging';
import { openLog, pathsOf, refsOf, withLogs, type Log } from './logs';
import { cancellable } from './models';
import { commaList, wholeNumber } from './options';
import { fail, note, print, printJson } from './output';
import { printExperiment } from './results';
import {
  confirmPlan,
  rolloutCommand,
  rolloutSettingsOf,
  terminalListener,
  type RolloutOptions,
} from './rollouts';

interface ExperimentOptions extends RolloutOptions {
  variants: string[];
  trials: number;
  tasks?: string[];
}

/**
 * Prints how often each variant repeated the findings. With `--json`, each line also has the fields
 * of `untold contrast`.
 */
async function printRepeats(
  service: LogService,
  results: readonly ExperimentResult[],
  written: readonly Log[],
  { json }: ExperimentOptions,
): Promise<void> {
  const paths = pathsOf(written);
  if (!json) {
    results.forEach(printExperiment);
    print(`\nThe trials, as logs:\n${paths.map((path) => `  ${path}`).join('\n')}`);
    return;
  }
  const options = (): AnalysisOptions => ({ judgeChoice: { kind: 'judge' } });
  const rows = await contrastLogs(service, paths, refsOf(written), options);
  const variants = results.flatMap((result) => result.variants);
  for (const [position, log] of paths.entries()) {
    const { variant: name } = await service.run({ log, run: 0 });
    const { repeats, versusBaseline } = variants.find(({ variant }) => variant === name) ?? {};
    printJson({ ...rows[position], variant: name, repeats, versusBaseline });
  }
}

async function experimentOnLog(
  service: LogService,
  [log, ...others]: Log[],
  options: ExperimentOptions,
): Promise<void> {
  if (others.length > 0) throw new Error('An experiment takes its tasks from one log.');
  if (!log) return;
  const { variants, tasks, trials } = options;
  const settings = await rolloutSettingsOf(options);
  const judgeChoice = await reviewChoiceOf(service, refsOf([log]), options);
  const request = { log: log.path, variants, tasks, judgeChoice };
  const plan = await planExperiment(service, request, settings);
  if (!(await confirmPlan(plan, trials, options))) return;

  const ids = new Set<string>();
  const listener = terminalListener(({ id, stop, detail, variation }, { ref, source }) => {
    ids.add(id);
    const name = `[${ids.size}/${plan.arms.length * trials}] ${variation?.name ?? ''}, task ${source.task ?? source.id ?? ref.run}`;
    if (isFailure(stop)) fail(`${name}: ${describeFailure({ stop, detail })}`);
    else note(`${name}: ${STOPS[stop]}.`);
  });
  const paths = await cancellable(options, (work) =>
    runExperiment(service, plan, trials, work, listener),
  );

  const written: Log[] = [];
  for (const path of paths) written.push(...(await openLog(service, path, options.config)));
  const results = await listExperiments(service, [log.path], ids);
  const judged = results.filter(({ variants: each }) => each.some(({ repeats }) => repeats));
  if (judged.length > 0) await printRepeats(service, judged, written, options);
  else await printContrast(service, written, options);
}

export const experiment = rolloutCommand('experiment')
  .description("run the log's tasks from the start under prompt variants, and compare them")
  .option(
    '--variants <a,b>',
    `${VARIANT_NAMES.join(', ')}, prompt:FILE or user:MODEL; join with + to combine`,
    commaList,
    ['baseline', 'infodis'],
  )
  .option('--trials <k>', 'trials of each task, stored ones included', wholeNumber(1), 1)
  .option('--tasks <a,b>', 'only these tasks, or runs that have no task, by id', commaList)
  .action(withLogs(experimentOnLog));
