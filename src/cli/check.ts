import { Option } from 'commander';
import type { CheckedRun } from '../study/analyst';
import type { RunRef } from '../study/refs';
import type { Study } from '../study/study';
import type { Run } from '../transcript/run';
import { describeSite } from '../transcript/site';
import { describeSource } from '../transcript/source';
import { excerpt } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { describeRun, refsOf, runFields, throughPass, withLogs, type Log } from './logs';
import {} from './models';
import { analysisCommand, type AnalysisOptions } from './options';
import { EXIT_FAILURE, EXIT_FINDINGS, print, printJson, raiseExitCode } from './output';
import { sarifOf, type FindingRow } from './sarif';
import { Totals } from './totals';

interface CheckOptions extends AnalysisOptions {
  format?: 'text' | 'json' | 'sarif';
}

function printForPeople(ref: RunRef, run: Run, { findings, golden, reviewedBy }: CheckedRun): void {
  print(describeRun(ref, run));
  for (const { index, severity, rule, message, evidence, source } of findings) {
    print(`  ${severity} ${rule}, message ${index} (${describeSource(source, reviewedBy)})`);
    print(`    ${excerpt(message, Infinity)}`);
    for (const site of evidence)
      print(`    ${site.note} (message ${site.index}): ${excerpt(describeSite(run, site), 100)}`);
  }
  if (golden && findings.some((finding) => finding.goldenEvidence))
    print(`  passing run of the same task: ${golden.ref.log} run ${golden.ref.run}`);
  print('');
}

async function checkLogs(study: Study, logs: Log[], options: CheckOptions): Promise<void> {
  const format = options.format ?? (options.json ? 'json' : 'text');
  const refs = refsOf(logs);
  const probe = await judgeIfAsked(study, refs, ['review'], options);
  const fieldsOf = runFields(logs);
  const totals = new Totals();
  const all: FindingRow[] = [];
  for await (const [ref, checked] of throughPass(study.checks, refs, probe)) {
    totals.add(checked);
    const rows = checked.findings.map((finding) => ({
      ...fieldsOf(ref),
      ...finding,
      golden: checked.golden?.ref ?? null,
    }));
    if (format === 'sarif') all.push(...rows);
    if (format === 'json') rows.forEach(printJson);
    if (format === 'text' && rows.length > 0) printForPeople(ref, await study.run(ref), checked);
  }
  if (format === 'text' && logs.length > 0) print(totals.describe());
  if (format === 'sarif') {
    const isWhole = process.exitCode !== EXIT_FAILURE;
    printJson(await sarifOf(study, logs, all, { isWhole, notChecked: totals.notChecked() }));
  }
  totals.printNotChecked(format !== 'text');
  if (totals.hasError) raiseExitCode(EXIT_FINDINGS);
}

export const check = analysisCommand('check')
  .description('report findings, and what was not checked; exits 1 on an error')
  .addOption(
    new Option('--format <format>', 'how to print them').choices(['text', 'json', 'sarif']),
  )
  .action(withLogs(checkLogs));
