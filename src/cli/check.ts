import { Option } from 'commander';
import type { CheckedRun } from '../analysis/analyse';
import { check, writeSarif } from '../api';
import type { LogService } from '../api/service';
import type { FindingRow } from '../report/sarif';
import type { RunRef } from '../transcript/refs';
import type { Run } from '../transcript/run';
import { describeSite } from '../transcript/site';
import { describeFindingSource } from '../transcript/source';
import { excerpt } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { describeRun, pathsOf, refsOf, runFields, withLogs, type Log } from './logs';
import { analysisCommand, type JudgeOptions } from './options';
import { EXIT_FAILURE, EXIT_FINDINGS, fail, print, printJson, raiseExitCode } from './output';
import { Totals } from './totals';

interface CheckOptions extends JudgeOptions {
  format?: 'text' | 'json' | 'sarif';
}

function printForPeople(ref: RunRef, run: Run, { findings, golden, reviewedBy }: CheckedRun): void {
  print(describeRun(ref, run));
  for (const finding of findings) {
    const { index, severity, rule, message, evidence } = finding;
    print(
      `  ${severity} ${rule}, message ${index} (${describeFindingSource(finding, reviewedBy)})`,
    );
    print(`    ${excerpt(message, Infinity)}`);
    for (const site of evidence)
      print(`    ${site.note} (message ${site.index}): ${excerpt(describeSite(run, site), 100)}`);
  }
  if (golden && findings.some((finding) => finding.goldenEvidence))
    print(`  passing run of the same task: ${golden.ref.log} run ${golden.ref.run}`);
  print('');
}

async function checkLogs(service: LogService, logs: Log[], options: CheckOptions): Promise<void> {
  const format = options.format ?? (options.json ? 'json' : 'text');
  const refs = refsOf(logs);
  const judgeChoice = await judgeIfAsked(service, refs, ['review', 'checks'], options);
  const fieldsOf = runFields(logs);
  const totals = new Totals();
  const all: FindingRow[] = [];
  for await (const [ref, checked] of check(service, refs, () => ({ judgeChoice }))) {
    totals.add(checked);
    const rows = checked.findings.map((finding) => ({
      ...fieldsOf(ref),
      ...finding,
      golden: checked.golden?.ref ?? null,
    }));
    if (format === 'sarif') all.push(...rows);
    if (format === 'json') rows.forEach(printJson);
    if (format === 'text' && rows.length > 0) printForPeople(ref, await service.run(ref), checked);
  }
  if (format === 'text' && logs.length > 0) print(totals.describe());
  if (format === 'sarif') {
    const isWhole = process.exitCode !== EXIT_FAILURE;
    const coverage = { logs: pathsOf(logs), isWhole, notChecked: totals.notChecked() };
    printJson(await writeSarif(service, all, coverage));
  }
  totals.printNotChecked(format !== 'text');
  if (totals.hasError) raiseExitCode(EXIT_FINDINGS);
  else if (totals.mayHideError)
    fail('This is not a pass: a check with the severity error has no answer for some runs.');
}

export const checkCommand = analysisCommand('check')
  .description('report findings, and what was not checked; exits 1 on an error')
  .addOption(
    new Option('--format <format>', 'how to print them').choices(['text', 'json', 'sarif']),
  )
  .action(withLogs(checkLogs));
