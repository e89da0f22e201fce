import { Option } from 'commander';
import { SEVERITIES, type Finding } from '../rules/rule';
import type { CheckedRun } from '../study/analyst';
import type { RunRef } from '../study/refs';
import type { Study } from '../study/study';
import { describeSite } from '../transcript/site';
import { counted, excerpt } from '../transcript/text';
import { judgeIfAsked } from './judging';
import { describeRun, refsOf, throughPass, withLogs, type Log } from './logs';
import {} from './models';
import { analysisCommand, type AnalysisOptions } from './options';
import { EXIT_FAILURE, EXIT_FINDINGS, print, printJson, raiseExitCode } from './output';
import { sarifOf, type FindingRow } from './sarif';

interface CheckOptions extends AnalysisOptions {
  format?: 'text' | 'json' | 'sarif';
}

async function printForPeople(
  study: Study,
  ref: RunRef,
  { findings, golden }: CheckedRun,
): Promise<void> {
  const run = await study.run(ref);
  print(describeRun(ref, run));
  for (const { index, severity, rule, message, evidence } of findings) {
    print(`  ${severity} ${rule}, message ${index}`);
    print(`    ${excerpt(message, Infinity)}`);
    for (const site of evidence)
      print(`    ${site.note} (${site.index}): ${excerpt(describeSite(run, site), 100)}`);
  }
  if (golden && findings.some((finding) => finding.goldenEvidence))
    print(`  golden: ${golden.ref.log} run ${golden.ref.run}`);
  print('');
}

function describeTotals(findings: readonly Finding[], runs: number, dismissed: number): string {
  const totals = SEVERITIES.map((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return counted(count, severity === 'info' ? 'note' : severity);
  });
  return `${totals.join(', ')} in ${counted(runs, 'run')}${dismissed > 0 ? `; ${dismissed} dismissed` : ''}.`;
}

async function checkLogs(study: Study, logs: Log[], options: CheckOptions): Promise<void> {
  const format = options.format ?? (options.json ? 'json' : 'text');
  const refs = refsOf(logs);
  const probe = await judgeIfAsked(study, refs, ['review'], options);
  const all: FindingRow[] = [];
  let dismissed = 0;
  for await (const [ref, analysis] of throughPass(study.checks, refs, probe)) {
    const rows = analysis.findings.map((finding) => ({
      ...ref,
      ...finding,
      golden: analysis.golden?.ref ?? null,
    }));
    all.push(...rows);
    dismissed += analysis.dismissed.length;
    if (format === 'json') rows.forEach(printJson);
    if (format === 'text' && rows.length > 0) await printForPeople(study, ref, analysis);
  }
  if (format === 'text' && logs.length > 0) print(describeTotals(all, refs.length, dismissed));
  if (format === 'sarif')
    printJson(await sarifOf(study, logs, all, process.exitCode !== EXIT_FAILURE));
  if (all.some(({ severity }) => severity === 'error')) raiseExitCode(EXIT_FINDINGS);
}

export const check = analysisCommand('check')
  .description('report findings; exits 1 on an error')
  .addOption(
    new Option('--format <format>', 'how to print them').choices(['text', 'json', 'sarif']),
  )
  .action(withLogs(checkLogs));
