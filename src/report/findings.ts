import type { LogNames } from '../analysis/log-names';
import { NOT_UNDERSTOOD_ADVICE, notUnderstoodLines } from '../analysis/summaries/log-summary';
import { notCheckedLines } from '../analysis/summaries/not-checked';
import { rankProblems } from '../analysis/summaries/problems';
import { describeFix } from '../explain/causes';
import { titleOfRule } from '../rules/registry';
import { bySeverity, type Finding } from '../rules/rule';
import { runTitle } from '../transcript/run';
import { describeSite, type Site } from '../transcript/site';
import { describeFindingSource } from '../transcript/source';
import { asSentence, counted } from '../transcript/text';
import { heading, paragraph, quote, type Block } from './blocks';
import type { DetailsOf, ReportData, Row, RunDetails } from './data';
import { passageOf } from './passage';

/** These limits keep a report short enough to read. The CSV report has every finding. */
const MOST_RUNS = 100;
const MOST_FINDINGS_A_RUN = 10;
const LONGEST_QUOTE = 400;

const SPEAKERS = {
  user: 'The user',
  assistant: 'The agent',
  tool: 'The result',
  system: 'The prompt',
};

export function problems(rows: readonly Row[], logNames: LogNames): Block[] {
  const ranked = rankProblems(rows);
  const table: Block = {
    kind: 'table',
    head: ['Problem', 'Severity', 'Runs', 'Example'],
    rows: ranked.map(({ title, severity, rows: affected, example }) => [
      title,
      severity,
      `${affected.length} of ${rows.length}`,
      `Run ${logNames.runs([example.row])}: ${example.finding.message}`,
    ]),
  };
  return [
    heading(2, 'Problems found'),
    ranked.length > 0 ? table : paragraph('None, in what was checked.'),
  ];
}

export function notChecked(rows: readonly Row[]): Block[] {
  const lines = notCheckedLines(rows.map((row) => row.notChecked));
  if (lines.length === 0) return [];
  return [heading(2, 'Not checked'), ...lines.map((line) => paragraph(line.replaceAll('`', '"')))];
}

/** A line for each kind of thing that a log holds and its reader does not know. */
export function notUnderstood(logs: ReportData['logs'], logNames: LogNames): Block[] {
  const lines = logs.flatMap((log) =>
    notUnderstoodLines(log.notUnderstood).map((line) => `${logNames.log(log.path)}: ${line}`),
  );
  if (lines.length === 0) return [];
  return [heading(2, 'Not understood'), ...[NOT_UNDERSTOOD_ADVICE, ...lines].map(paragraph)];
}

function quoteAt({ run, mask }: RunDetails, site: Site, note: string, claim: string): Block[] {
  const text = passageOf(mask(describeSite(run, site)), mask(claim), LONGEST_QUOTE);
  return text === '' ? [] : [quote(`${note} (message ${site.index}): ${text}`)];
}

function findingBlocks(details: RunDetails, finding: Finding): Block[] {
  const { run, analysis } = details;
  const { rule, severity, message, evidence } = finding;
  const speaker = SPEAKERS[run.messages[finding.index]?.role ?? 'assistant'];
  const claim = `${message} ${describeSite(run, finding)}`;
  return [
    heading(
      4,
      `${titleOfRule(rule)} (${severity}; ${describeFindingSource(finding, analysis.reviewedBy)})`,
    ),
    paragraph(message),
    ...quoteAt(details, finding, speaker, message),
    ...evidence.flatMap((site) => quoteAt(details, site, site.note, claim)),
  ];
}

function runBlocks(name: string, details: RunDetails): Block[] {
  const { run, analysis } = details;
  const { findings, explanation } = analysis;
  const shown = findings.toSorted(bySeverity).slice(0, MOST_FINDINGS_A_RUN);
  const task = run.task === undefined ? '' : ` (${runTitle(run)}, ${run.outcome})`;
  const closing = [
    ...(explanation?.shouldHaveSaid ?? []).map(
      ({ index, text }) => `The agent should have said at message ${index}: “${text}”`,
    ),
    ...(findings.length > shown.length
      ? [`${counted(findings.length - shown.length, 'more finding')} not shown.`]
      : []),
  ];
  return [
    heading(3, `Run ${name}${task}`),
    ...(explanation ? [paragraph(asSentence(explanation.headline))] : []),
    ...(explanation?.fix ? [paragraph(describeFix(explanation.fix))] : []),
    ...shown.flatMap((finding) => findingBlocks(details, finding)),
    ...closing.map(paragraph),
  ];
}

/** Each run's findings with their evidence. Runs with an error come first. */
export async function findingsByRun(
  rows: readonly Row[],
  detailsOf: DetailsOf,
  logNames: LogNames,
): Promise<Block[]> {
  const hasError = ({ findings }: Row): number =>
    Number(findings.some(({ severity }) => severity === 'error'));
  const affected = rows
    .filter(({ findings }) => findings.length > 0)
    .sort((a, b) => hasError(b) - hasError(a));
  if (affected.length === 0) return [];
  const blocks = [heading(2, 'Findings by run')];
  if (affected.length > MOST_RUNS) {
    blocks.push(
      paragraph(
        `These are ${MOST_RUNS} of the ${counted(affected.length, 'run')} with findings. The report as CSV has them all.`,
      ),
    );
  }
  for (const row of affected.slice(0, MOST_RUNS))
    blocks.push(...runBlocks(logNames.runs([row]), await detailsOf(row)));
  return blocks;
}
