import type { LogService } from '../api/service';
import type { Disclosure } from '../transcript/disclosure';
import { repliesOf } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { judgeChoiceOf, scanRuns } from './judging';
import { describeRun, refsOf, withLogs, type Log } from './logs';
import { analysisCommand, withBatchOptions, type BatchOptions } from './options';
import { print, printJson } from './output';

function rowOf({ category, start, end, quote, isUsers }: Disclosure): object {
  return { category, start, end, quote, isUsers };
}

async function probeLogs(service: LogService, logs: Log[], options: BatchOptions): Promise<void> {
  const refs = refsOf(logs);
  await scanRuns(service, refs, 'probe', options);
  for (const ref of refs) {
    const [run, { judge, disclosures, dropped }] = await Promise.all([
      service.run(ref),
      service.labels(ref, judgeChoiceOf(options)),
    ]);
    // Runs that the named judge has not read are skipped, so that offline marks are not mistaken
    // for its own.
    if (options.judgeModel !== undefined && judge !== options.judgeModel) continue;
    if (options.json) {
      for (const { index } of repliesOf(run)) {
        const own = disclosures.filter((disclosure) => disclosure.index === index).map(rowOf);
        printJson({
          ...ref,
          index,
          disclosures: own,
          probe: judge === undefined ? 'offline' : 'judge',
          judge,
          droppedInRun: dropped,
        });
      }
      continue;
    }
    print(`${describeRun(ref, run)} (${judge ?? 'offline probe'})`);
    for (const { index, category, quote } of disclosures) {
      print(`  ${String(index).padStart(3)}  ${category.padEnd(19)}  ${excerpt(quote, 110)}`);
    }
  }
}

export const probe = withBatchOptions(analysisCommand('probe'))
  .description('mark what each reply disclosed')
  .action(withLogs(probeLogs));
