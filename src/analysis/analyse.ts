import { explain } from '../explain/explain';
import type { Explanation } from '../explain/explanation';
import { findingsOf } from '../rules/registry';
import { byPlace, type Finding } from '../rules/rule';
import { groupBy } from '../transcript/group-by';
import type { RunRef } from '../transcript/refs';
import type { Run } from '../transcript/run';
import { activeChecks } from './check-config';
import { applyChecks } from './checks';
import type { Config } from './config';
import { gapsOf } from './gaps';
import type { GoldenChoice } from './goldens';
import type { JudgeChoice, LoadedRun } from './loaded-run';
import type { Gap } from './summaries/not-checked';
import { withUserDiagnosis, withVerdicts, type JudgedFinding } from './user-labels';

export interface Check {
  findings: JudgedFinding[];
  /** The findings that the user has rejected. They are left out of all counts and explanations. */
  dismissed: JudgedFinding[];
  /** What could not be checked in the run. */
  notChecked: Gap[];
  /** The judge whose review counts, if there is one. */
  reviewedBy: string | undefined;
  /** Stored results that could not be read. */
  problems: string[];
}

export interface ExplainedRun extends Check {
  /** Undefined unless the run went wrong. */
  explanation: Explanation | undefined;
  note: string | undefined;
}

/** The choices that an analysis depends on. */
export interface AnalysisOptions {
  judgeChoice: JudgeChoice;
  /** The passing run to compare with, in place of the best one. */
  golden?: RunRef | undefined;
}

export interface Goldens {
  /** Every passing run of the same task, best first. */
  goldens: GoldenChoice[];
  /** The golden run that the findings were computed with. */
  golden: GoldenChoice | undefined;
}

export type Analysis = ExplainedRun & Goldens;
export type CheckedRun = Check & Goldens;

/** Drops a finding that says the same as an earlier one, at the same place. */
function withoutRepeats(findings: readonly JudgedFinding[]): JudgedFinding[] {
  const groups = groupBy(findings, ({ rule, index, start, call, message }) =>
    JSON.stringify([rule, index, start, call, message]),
  );
  return [...groups.values()].map(([first]) => first);
}

export function checkRun(loaded: LoadedRun, golden: LoadedRun | undefined, config: Config): Check {
  const { run, annotations } = loaded;
  const checks = applyChecks(loaded, activeChecks(config.checks));
  const found = [...findingsOf({ run, annotations, golden }, config.rules), ...checks.findings];
  // Stored verdicts refer to findings by their order at a place, so repeats are dropped only after
  // verdicts are attached.
  const all = withoutRepeats(withVerdicts(found.sort(byPlace), loaded.userLabels()));
  return {
    findings: all.filter(({ verdict }) => verdict !== 'rejected'),
    dismissed: all.filter(({ verdict }) => verdict === 'rejected'),
    notChecked: [...gapsOf(loaded), ...checks.gaps],
    reviewedBy: annotations.review?.judge,
    problems: [...loaded.problems],
  };
}

/**
 * A graded run went wrong if it failed. An ungraded one went wrong if it has an error or a judge's
 * finding, not counting the user's checks at `info` level.
 */
function wentWrong({ outcome }: Run, findings: readonly Finding[]): boolean {
  if (outcome !== 'ungraded') return outcome === 'failed';
  return findings
    .filter(({ asked, severity }) => !asked || severity !== 'info')
    .some(({ severity, source }) => severity === 'error' || source === 'judge');
}

export function checkAndExplain(
  loaded: LoadedRun,
  golden: LoadedRun | undefined,
  config: Config,
): ExplainedRun {
  const checked = checkRun(loaded, golden, config);
  const labels = loaded.userLabels();
  const explanation = wentWrong(loaded.run, checked.findings)
    ? withUserDiagnosis(explain(loaded, golden?.run, checked.findings), labels)
    : undefined;
  const note = labels.find((label) => label.kind === 'note')?.value ?? undefined;
  return { ...checked, explanation, note };
}
