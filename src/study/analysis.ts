import { explain } from '../explain/explain';
import type { Explanation } from '../explain/explanation';
import { findingsOf, type RuleSettings } from '../rules/registry';
import type { Finding } from '../rules/rule';
import {} from '../store/collections';
import type { Run } from '../transcript/run';
import type { Dossier } from './dossier';
import type { Gap } from './figures/not-checked';
import { gapsOf } from './gaps';
import { withUserDiagnosis, withVerdicts, type JudgedFinding } from './user-labels';

export interface Check {
  findings: JudgedFinding[];
  /** The findings that the user has rejected. They count for nothing else. */
  dismissed: JudgedFinding[];
  /** What could not be checked in the run. */
  notChecked: Gap[];
  /** The judge whose review counts, if there is one. */
  reviewedBy: string | undefined;
  /** Stored results that could not be read. */
  problems: string[];
}

export interface Conclusions extends Check {
  /** Only a run that went wrong has one. */
  explanation: Explanation | undefined;
  note: string | undefined;
}

export function check(dossier: Dossier, golden: Dossier | undefined, rules: RuleSettings): Check {
  const { run, annotations } = dossier;
  const all = withVerdicts(findingsOf({ run, annotations, golden }, rules), dossier.userLabels());
  return {
    findings: all.filter(({ verdict }) => verdict !== 'rejected'),
    dismissed: all.filter(({ verdict }) => verdict === 'rejected'),
    notChecked: gapsOf(dossier),
    reviewedBy: annotations.review?.judge,
    problems: [...dossier.problems],
  };
}

/** A grade decides where there is one. Otherwise an error does, or any finding of the judge's. */
function wentWrong({ outcome }: Run, findings: readonly Finding[]): boolean {
  if (outcome !== 'ungraded') return outcome === 'failed';
  return findings.some(({ severity, source }) => severity === 'error' || source === 'judge');
}

export function conclude(
  dossier: Dossier,
  golden: Dossier | undefined,
  rules: RuleSettings,
): Conclusions {
  const checked = check(dossier, golden, rules);
  const labels = dossier.userLabels();
  const explanation = wentWrong(dossier.run, checked.findings)
    ? withUserDiagnosis(explain(dossier, golden?.run, checked.findings), labels)
    : undefined;
  const note = labels.find((label) => label.kind === 'note')?.value ?? undefined;
  return { ...checked, explanation, note };
}
