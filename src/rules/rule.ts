import type { AnnotatedRun } from '../scanners/annotations';
import type { Review } from '../scanners/review/schema';
import type { Category } from '../transcript/disclosure';
import { firstEdit } from '../transcript/edits';
import { wholePlace, type Run, type ToolCall } from '../transcript/run';
import type { Site } from '../transcript/site';
import type { Source } from '../transcript/source';

export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Sorts the gravest first. */
export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export interface Evidence extends Site {
  /** What the place shows, in a few words. */
  note: string;
}

export interface Report extends Site {
  severity: Severity;
  message: string;
  evidence: Evidence[];
  /** Places in the golden run. */
  goldenEvidence?: Evidence[];
  /** The kinds of disclosure that were missing. */
  categories?: Category[];
  /** Whether the finding guards the first edit, or a run that has none. */
  firstEdit: boolean;
  /** The agent's message at which saying more could have mended this. */
  rerollAt?: number | undefined;
}

export interface Finding extends Report {
  rule: string;
  source: Source;
}

export interface RuleContext extends AnnotatedRun {
  golden: AnnotatedRun | undefined;
}

export interface Rule {
  name: string;
  /** The problem in a few ordinary words, for lists and headings. */
  title: string;
  description: string;
  /** Set where fewer than four in five of its hits on real logs are real. */
  isOffByDefault?: true;
  /** The quick check, which needs no model. */
  check?(context: RuleContext): Report[];
  /** Replaces the quick check in a reviewed run. Undefined means that the review does not cover the rule. */
  checkReview?(review: Review, run: Run): Report[] | undefined;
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
