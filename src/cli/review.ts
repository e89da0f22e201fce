import type { Check } from '../analysis/analyse';
import { explain } from '../api';
import type { LogService } from '../api/service';
import { counted } from '../transcript/text';
import { judgeChoiceOf, scanRuns } from './judging';
import { chosenRuns, describeRun, refsOf, runFields, withLogs, type Log } from './logs';
import {
  modelCommand,
  runOption,
  wholeNumber,
  withBatchOptions,
  type BatchOptions,
} from './options';
import { print, printJson } from './output';
import { Totals } from './totals';

interface ReviewOptions extends BatchOptions {
  judgeModel: string;
  run?: number;
  sample?: number;
}

function statusOf(
  { reviewedBy, notChecked }: Check,
  { writeBatch, readBatch }: ReviewOptions,
): string {
  const failure = notChecked.find(({ kind }) => kind === 'review-skipped');
  if (failure) return `skipped: ${failure.detail ?? ''}`;
  const isEarlier = notChecked.some(({ kind }) => kind === 'earlier-review');
  if (reviewedBy !== undefined && !isEarlier) return 'reviewed';
  return (writeBatch ?? readBatch) === undefined ? 'not sent' : 'waiting for a batch';
}

async function reviewLogs(service: LogService, logs: Log[], options: ReviewOptions): Promise<void> {
  if (logs.length === 0) return;
  const refs = chosenRuns(logs, options);
  await scanRuns(service, refs, 'review', options);

  const fieldsOf = runFields(logs);
  const totals = new Totals();
  let reviewed = 0;
  for await (const [ref, analysis] of explain(service, refs, () => ({
    judgeChoice: judgeChoiceOf(options),
  }))) {
    const status = statusOf(analysis, options);
    totals.add(analysis);
    if (status === 'reviewed') reviewed++;
    if (options.json) printJson({ ...fieldsOf(ref), status, judge: options.judgeModel });
    else if (status === 'reviewed' && analysis.explanation)
      print(`${describeRun(ref, await service.run(ref))}\n  ${analysis.explanation.headline}`);
  }
  if (options.json || reviewed === 0) return;

  print(`\n${totals.describe()}`);
  totals.printNotChecked(false);
  const others = refsOf(logs).length - refs.length;
  if (others > 0)
    print(`${counted(others, 'other run')} not sent. Leave out --sample and --run to review all.`);
  print('`untold check` shows the evidence, and `untold explain` the causes.');
}

export const review = withBatchOptions(modelCommand('review', true))
  .description('have a model read each run and say what went wrong')
  .addOption(runOption('review only this run').conflicts('sample'))
  .option('--sample <k>', 'review only this many runs, spread over the logs', wholeNumber(1))
  .action(withLogs(reviewLogs));
