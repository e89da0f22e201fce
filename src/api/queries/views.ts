import { gzipSync } from 'node:zlib';
import type { Analysis, AnalysisOptions } from '../../analysis/analyse';
import {
  annotateDocument,
  rangedFindings,
  type AnnotatedDocument,
  type RangedFinding,
} from '../../analysis/documents/annotated-document';
import type { JudgeChoice } from '../../analysis/loaded-run';
import { editMistakesOf, type EditMistake } from '../../compare/edit-mistakes';
import { titleOfRule } from '../../rules/registry';
import type { RunAddress } from '../../transcript/refs';
import type { Run } from '../../transcript/run';
import { describeSite } from '../../transcript/site';
import type { Highlights } from '../workers/log-set';
import type { OpenLogs } from '../workers/open-logs';
import { analyse } from './analysis';

// What an editor shows of one run.

export interface RunAnalysis extends Analysis {
  editMistakes: EditMistake[];
  /** For each finding, the text of each piece of its golden evidence. */
  goldenQuotes: string[][];
  /** The title of each finding's rule, by the rule's name. */
  ruleTitles: Record<string, string>;
}

/**
 * Encodes a value as gzipped JSON in base64. A long run is several megabytes, and copying that
 * would stall the extension host.
 */
function packed(value: Run | Highlights | RunAnalysis): string {
  return gzipSync(JSON.stringify(value), { level: 1 }).toString('base64');
}

async function analysedRuns(
  logs: OpenLogs,
  address: RunAddress,
  options: AnalysisOptions,
): Promise<{ run: Run; golden: Run | undefined; analysis: Analysis }> {
  const analysis = await analyse(logs, address, options);
  const runAt = (each: RunAddress): Run => logs.logSet.load(each, options.judgeChoice).run;
  return { run: runAt(address), golden: analysis.golden && runAt(analysis.golden.ref), analysis };
}

function highlightsOf(
  logs: OpenLogs,
  address: RunAddress,
  choice: JudgeChoice,
): Promise<Highlights> {
  return logs.workOn(address, (logSet) => logSet.highlights(address, choice));
}

export function packedRun({ logSet }: OpenLogs, address: RunAddress, choice: JudgeChoice): string {
  return packed(logSet.load(address, choice).run);
}

export async function packedHighlights(
  logs: OpenLogs,
  address: RunAddress,
  choice: JudgeChoice,
): Promise<string> {
  return packed(await highlightsOf(logs, address, choice));
}

export async function packedAnalysis(
  logs: OpenLogs,
  address: RunAddress,
  options: AnalysisOptions,
): Promise<string> {
  const { run, golden, analysis } = await analysedRuns(logs, address, options);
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

/** The findings, placed in the run's text document. */
export async function problems(
  logs: OpenLogs,
  address: RunAddress,
  options: AnalysisOptions,
): Promise<{ findings: RangedFinding[] } & Pick<Analysis, 'golden' | 'reviewedBy'>> {
  const { run, golden, analysis } = await analysedRuns(logs, address, options);
  const findings = rangedFindings(run, analysis.findings, golden);
  return { findings, golden: analysis.golden, reviewedBy: analysis.reviewedBy };
}

export async function document(
  logs: OpenLogs,
  address: RunAddress,
  options: AnalysisOptions,
): Promise<AnnotatedDocument> {
  const { findings } = await problems(logs, address, options);
  const { judgeChoice } = options;
  const { labels } = await highlightsOf(logs, address, judgeChoice);
  return annotateDocument(logs.logSet.load(address, judgeChoice).run, labels, findings);
}
