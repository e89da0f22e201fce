import {
  describeFailure,
  isFailure,
  planExperiment,
  runExperiment,
  STOPS,
  VARIANT_NAMES,
} from '../api';
import type { LogService } from '../api/service';
import { printContrast } from './contrast';
import { openLog, withLogs, type Log } from './logs';
import { cancellable } from './models';
import { commaList, wholeNumber } from './options';
import { fail, note } from './output';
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

async function experimentOnLog(
  service: LogService,
  [log, ...others]: Log[],
  options: ExperimentOptions,
): Promise<void> {
  if (others.length > 0) throw new Error('An experiment takes its tasks from one log.');
  if (!log) return;
  const { variants, tasks, trials } = options;
  const settings = await rolloutSettingsOf(options);
  const plan = await planExperiment(service, { log: log.path, variants, tasks }, settings);
  if (!(await confirmPlan(plan, trials, options))) return;

  let done = 0;
  const listener = terminalListener(({ stop, detail, variation }, { ref, source }) => {
    const name = `[${++done}/${plan.arms.length * trials}] ${variation?.name ?? ''}, task ${source.task ?? ref.run}`;
    if (isFailure(stop)) fail(`${name}: ${describeFailure({ stop, detail })}`);
    else note(`${name}: ${STOPS[stop]}.`);
  });
  const paths = await cancellable(options, (work) =>
    runExperiment(service, plan, trials, work, listener),
  );

  const written: Log[] = [];
  for (const path of paths) written.push(...(await openLog(service, path, options.config)));
  await printContrast(service, written, options);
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
  .option('--tasks <a,b>', 'only these task ids', commaList)
  .action(withLogs(experimentOnLog));
