import { gzipSync } from 'node:zlib';
import { editMistakesOf, type EditMistake } from '../../compare/edit-mistakes';
import { titleOfRule } from '../../rules/registry';
import type { Labels } from '../../transcript/disclosure';
import { originsOf, type Origin } from '../../transcript/origins';
import type { Run } from '../../transcript/run';
import { describeSite } from '../../transcript/site';
import type { Analysis } from '../desk';
import type { Dossier } from '../dossier';

// What an editor shows of one run.

export interface RunContent {
  run: Run;
  labels: Labels;
  origins: Origin[];
}

export interface RunAnalysis extends Analysis {
  editMistakes: EditMistake[];
  /** For each finding, the text of each piece of its golden evidence. */
  goldenQuotes: string[][];
  /** The title of each finding's rule, by the rule's name. */
  ruleTitles: Record<string, string>;
}

/** Gzipped JSON in base64. A long run comes to megabytes, which would stall whoever passes it on. */
function packed(value: RunContent | RunAnalysis): string {
  return gzipSync(JSON.stringify(value), { level: 1 }).toString('base64');
}

export function packedContent(dossier: Dossier): string {
  const { run } = dossier;
  return packed({ run, labels: dossier.labels(), origins: originsOf(run) });
}

export function packedAnalysis(run: Run, golden: Run | undefined, analysis: Analysis): string {
  const goldenQuotes = analysis.findings.map(({ goldenEvidence = [] }) =>
    goldenEvidence.map((site) => (golden ? describeSite(golden, site) : '')),
  );
  const ruleTitles = Object.fromEntries(
    analysis.findings.map(({ rule }) => [rule, titleOfRule(rule)]),
  );
  return packed({
    ...analysis,
    editMistakes: editMistakesOf(run, golden),
    goldenQuotes,
    ruleTitles,
  });
}
