import type { Study } from '../study/study';
import type { Disclosure } from '../transcript/disclosure';
import { repliesOf } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { describeRun, refsOf, withLogs, type Log } from './logs';
import {} from './models';
import { analysisCommand, type AnalysisOptions } from './options';
import { print, printJson } from './output';

function rowOf({ category, start, end, quote, isUsers }: Disclosure): object {
  return { category, start, end, quote, isUsers };
}

async function probeLogs(study: Study, logs: Log[], options: AnalysisOptions): Promise<void> {
  const refs = refsOf(logs);
  const choice = await judgeIfAsked(study, refs, ['probe'], options);
  for (const ref of refs) {
    const [run, { judge, disclosures, dropped }] = await Promise.all([
      study.run(ref),
      study.labels(ref, choice),
    ]);
    // A run that the judge failed on has been reported, and must not pass for one that it read.
    if (judge !== options.judgeModel) continue;
    if (options.json) {
      for (const { index } of repliesOf(run)) {
        const own = disclosures.filter((disclosure) => disclosure.index === index).map(rowOf);
        printJson({
          ...ref,
          index,
          disclosures: own,
          probe: choice.kind,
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

export const probe = analysisCommand('probe')
  .description('mark what each reply disclosed')
  .action(withLogs(probeLogs));
