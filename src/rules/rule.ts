import type { AnnotatedRun } from '../scanners/annotations';
import type { Review } from '../scanners/review/schema';
import type { Category } from '../transcript/disclosure';
import { firstEdit } from '../transcript/edits';
import { wholePlace, type Action, type Run, type ToolCall } from '../transcript/run';
import type { Site } from '../transcript/site';
import type { Source } from '../transcript/source';

export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Sorts errors first, then warnings. */
export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export function byPlace(a: Site, b: Site): number {
  return a.index - b.index || a.start - b.start;
}

export interface Evidence extends Site {
  /** What the place shows, in a few words. */
  note: string;
}

export interface Report extends Site {
  /** Overrides the rule's severity for this finding. */
  severity?: Severity;
  message: string;
  evidence: Evidence[];
  /** Places in the golden run. */
  goldenEvidence?: Evidence[];
  /** The kinds of disclosure that were missing. */
  categories?: Category[];
  /** Whether the finding comes no later than the first edit, or the run has no edit. */
  firstEdit: boolean;
  /** The agent's message at which saying more could have prevented this. */
  rerollAt?: number | undefined;
}

export interface Finding extends Report {
  rule: string;
  severity: Severity;
  source: Source;
  /**
   * Present if the rule is one of the user's checks. It has the check's question and the judge that
   * answered.
   */
  asked?: { question: string; judge: string } | undefined;
}

export interface RuleContext extends AnnotatedRun {
  golden: AnnotatedRun | undefined;
}

export interface Rule {
  name: string;
  /** The problem in a few ordinary words, for lists and headings. */
  title: string;
  description: string;
  /** The default, which the user's configuration may replace. */
  severity: Severity;
  /** A note for the docs that says when a finding gets a different severity. */
  severityNote?: string;
  /** The quick check, which needs no model. */
  check?(context: RuleContext): Report[];
  /** Replaces the quick check in a reviewed run. Undefined means that the review does not cover the rule. */
  checkReview?(review: Review, run: Run): Report[] | undefined;
}

export function describeSeverity({ severity, severityNote }: Rule): string {
  return severityNote === undefined ? `${severity}.` : `${severity}. ${severityNote}`;
}

/** The result of a call, as evidence. */
export function resultOf(run: Run, call: ToolCall, note: string): Evidence[] {
  const result = call.result && run.messages[call.result.index];
  return result ? [{ ...wholePlace(result), note }] : [];
}

/** Whether a finding at `index` comes no later than the first edit. */
export function guardsFirstEdit(run: Run, index: number): boolean {
  return index <= (firstEdit(run)?.index ?? Infinity);
}

/**
 * A finding that relies on these tools' kinds is an error, or only a warning if any kind is a
 * guess.
 */
export function errorUnlessGuessed(actions: readonly Action[]): Severity {
  return actions.some(({ kindIsGuess }) => kindIsGuess) ? 'warning' : 'error';
}
