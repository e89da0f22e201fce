import type { Evidence, Finding } from '../../rules/rule';
import type { Category, Labels } from '../../transcript/disclosure';
import type { Run } from '../../transcript/run';
import { RunDocument, type LineRange } from './run-document';

export interface RangedEvidence {
  note: string;
  range: LineRange;
}

export interface RangedFinding {
  finding: Finding;
  range: LineRange;
  evidence: RangedEvidence[];
  /** Ranges in the golden run's document. */
  goldenEvidence: RangedEvidence[];
}

/** A run as text, with the disclosures and findings that an editor marks in it. */
export interface AnnotatedDocument {
  text: string;
  judge: string | undefined;
  disclosures: { category: Category; range: LineRange }[];
  findings: RangedFinding[];
}

function ranged(
  document: RunDocument | undefined,
  sites: readonly Evidence[] = [],
): RangedEvidence[] {
  return document ? sites.map((site) => ({ note: site.note, range: document.rangeOf(site) })) : [];
}

export function rangedFindings(
  run: Run,
  findings: readonly Finding[],
  golden: Run | undefined,
): RangedFinding[] {
  if (findings.length === 0) return [];
  const [document, goldenDocument] = [new RunDocument(run), golden && new RunDocument(golden)];
  return findings.map((finding) => ({
    finding,
    range: document.rangeOf(finding),
    evidence: ranged(document, finding.evidence),
    goldenEvidence: ranged(goldenDocument, finding.goldenEvidence),
  }));
}

export function annotateDocument(
  run: Run,
  labels: Labels,
  findings: RangedFinding[],
): AnnotatedDocument {
  const document = new RunDocument(run);
  return {
    text: document.text,
    judge: labels.judge,
    disclosures: labels.disclosures.map((each) => ({
      category: each.category,
      range: document.rangeOf(each),
    })),
    findings,
  };
}
