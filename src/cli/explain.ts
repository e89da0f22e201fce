import type { GoldenChoice } from '../analysis/goldens';
import { describeFix, explain, LogNames, rankCauses } from '../api';
import type { LogService } from '../api/service';
import type { Explanation } from '../explain/explanation';
import type { RunRef } from '../transcript/refs';
import { nameOf, type Run } from '../transcript/run';
import { describeSource } from '../transcript/source';
import { counted, excerpt } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { describeRun, pathsOf, refsOf, runFields, withLogs, type Log } from './logs';
import { analysisCommand, type JudgeOptions } from './options';
import { print, printJson } from './output';
import { Totals } from './totals';

const RUNS_NAMED = 8;

type Explained = Explanation & RunRef & Pick<Run, 'id' | 'task'>;

function printCauses(explained: readonly Explained[], logNames: LogNames): void {
  const causes = rankCauses(explained);
  print(`${counted(explained.length, 'run')} went wrong, for ${counted(causes.length, 'reason')}:`);
  for (const { cause, fault, members, advice, typical } of causes) {
    const more = members.length > RUNS_NAMED ? ', …' : '';
    print(`${String(members.length).padStart(5)}  ${excerpt(cause)} (fault: ${fault})`);
    print(`       Runs: ${logNames.runs(members.slice(0, RUNS_NAMED))}${more}`);
    if (advice) print(`       ${advice}`);
    if (typical.fix)
      print(`       From the review of ${logNames.runs([typical])}. ${describeFix(typical.fix)}`);
  }
}

function printExplanation(explanation: Explanation): void {
  const {
    headline,
    fault,
    source,
    judge,
    suspects,
    injectAt,
    shouldHaveSaid = [],
    fix,
  } = explanation;
  print(`  ${excerpt(headline, Infinity)} (fault: ${fault}; ${describeSource(source, judge)})`);
  for (const { index, reason } of suspects) print(`  Message ${index}: ${reason}`);
  for (const { index, text } of shouldHaveSaid)
    print(`  Should have said at message ${index}: ${text}`);
  if (shouldHaveSaid.length === 0 && injectAt.length > 0)
    print(`  Replies to reroll: ${injectAt.map(({ index }) => index).join(', ')}`);
  if (fix) print(`  ${describeFix(fix)}`);
}

function rowOf(explained: object, golden: GoldenChoice | undefined): object {
  return {
    ...explained,
    golden: golden?.ref.run ?? null,
    goldenLog: golden?.ref.log,
    goldenReasons: golden?.reasons,
    goldenWarning: golden?.warning,
  };
}

async function explainLogs(service: LogService, logs: Log[], options: JudgeOptions): Promise<void> {
  if (logs.length === 0) return;
  const refs = refsOf(logs, 'failed', 'ungraded');
  const judgeChoice = await judgeIfAsked(service, refs, ['review', 'checks'], options);
  const logNames = new LogNames(pathsOf(logs));
  const fieldsOf = runFields(logs);
  const totals = new Totals();
  const explained: Explained[] = [];
  let withWarningsOnly = 0;
  for await (const [ref, analysis] of explain(service, refs, () => ({ judgeChoice }))) {
    const { explanation, golden, findings } = analysis;
    totals.add(analysis);
    if (!explanation && findings.length > 0) withWarningsOnly++;
    if (!explanation) continue;
    if (options.json) {
      printJson(rowOf({ ...fieldsOf(ref), ...explanation }, golden));
      continue;
    }
    const run = await service.run(ref);
    explained.push({ ...ref, ...nameOf(run), ...explanation });
    print(describeRun(ref, run));
    printExplanation(explanation);
    if (golden) {
      const { reasons, warning = '' } = golden;
      print(
        `  Compared with passing run ${logNames.runs([golden.ref])}, which ${reasons.join(' and ')}. ${warning}`,
      );
    }
    print('');
  }
  if (!options.json) {
    if (explained.length > 0) printCauses(explained, logNames);
    else print('No run is graded as failed or has an error, so there is nothing to explain.');
    if (withWarningsOnly > 0)
      print(`\`untold check\` lists warnings for ${counted(withWarningsOnly, 'other run')}.`);
  }
  totals.printNotChecked(options.json === true);
}

export const explainCommand = analysisCommand('explain')
  .description('say what went wrong in each run, and rank the causes')
  .action(withLogs(explainLogs));
