import { rankCauses } from '../explain/causes';
import type { Explanation } from '../explain/explanation';
import { Naming } from '../study/naming';
import type { RunRef } from '../study/refs';
import type { Study } from '../study/study';
import { counted, excerpt } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { describeRun, refsOf, throughPass, withLogs, type Log } from './logs';
import {} from './models';
import { analysisCommand, type AnalysisOptions } from './options';
import { print, printJson } from './output';

const RUNS_NAMED = 8;

function printCauses(explained: readonly (Explanation & RunRef)[], naming: Naming): void {
  print(`Causes of ${counted(explained.length, 'failure')}:`);
  for (const { cause, fault, members } of rankCauses(explained)) {
    const runs = naming.runs(members.slice(0, RUNS_NAMED));
    print(
      `${String(members.length).padStart(5)}  ${excerpt(cause)} (${fault}): runs ${runs}${members.length > RUNS_NAMED ? ', …' : ''}`,
    );
  }
}

async function explainLogs(study: Study, logs: Log[], options: AnalysisOptions): Promise<void> {
  const refs = refsOf(logs, 'failed');
  const probe = await judgeIfAsked(study, refs, ['review'], options);
  const naming = new Naming(logs.map(({ path }) => path));
  const explained: (Explanation & RunRef)[] = [];
  for await (const [ref, { explanation, golden }] of throughPass(study.analyses, refs, probe)) {
    if (!explanation) continue;
    explained.push({ ...ref, ...explanation });
    if (options.json) {
      const about = golden && {
        goldenLog: golden.ref.log,
        goldenReasons: golden.reasons,
        goldenWarning: golden.warning,
      };
      printJson({ ...ref, ...explanation, golden: golden?.ref.run ?? null, ...about });
      continue;
    }
    print(describeRun(ref, await study.run(ref)));
    print(`  ${excerpt(explanation.headline, Infinity)} (${explanation.fault})`);
    for (const { index, reason } of explanation.suspects) print(`  suspect ${index}: ${reason}`);
    print(
      `  inject at: ${explanation.injectAt.map(({ index }) => index).join(', ') || 'no reply'}`,
    );
    print(
      golden
        ? `  golden: run ${naming.runs([golden.ref])}, which ${golden.reasons.join(' and ')}. ${golden.warning ?? ''}\n`
        : '',
    );
  }
  if (!options.json && logs.length > 0) printCauses(explained, naming);
}

export const explain = analysisCommand('explain')
  .description('say why each failed run failed, and rank the causes')
  .action(withLogs(explainLogs));
