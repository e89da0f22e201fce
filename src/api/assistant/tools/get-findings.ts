import * as z from 'zod/v4';
import type { Analysis } from '../../../analysis/analyse';
import type { JudgedFinding } from '../../../analysis/user-labels';
import { describeFix } from '../../../explain/causes';
import type { Explanation } from '../../../explain/explanation';
import { bySeverity, type Evidence } from '../../../rules/rule';
import type { RunRef } from '../../../transcript/refs';
import type { Run } from '../../../transcript/run';
import { describeSource } from '../../../transcript/source';
import { notCheckedIn } from '../coverage';
import { causeInput, findRun, ruleInput, runInput, runsMatching } from '../filters';
import { MaskedRun } from '../masked-run';
import { offsetInput, pageOf } from '../page';
import { ANALYSIS, type ServedLogs } from '../served-logs';
import { defineTool, logInput } from '../tool';

const MOST_EVIDENCE = 6;

const input = z.strictObject({
  log: logInput,
  run: runInput
    .optional()
    .describe(
      "One run's number, or its id as a string. Leave it out for the findings of all runs.",
    ),
  rule: ruleInput,
  cause: causeInput,
  offset: offsetInput,
});

type Input = z.output<typeof input>;

interface AnalysedRun {
  analysis: Analysis;
  /** Those of the wanted rule, the most severe first. */
  findings: JudgedFinding[];
  masked: MaskedRun;
  golden: Run | undefined;
}

async function analyse(
  { service }: ServedLogs,
  ref: RunRef,
  rule: string | undefined,
): Promise<AnalysedRun> {
  const analysis = await service.analyse(ref, ANALYSIS);
  const goldenRef = analysis.golden?.ref;
  return {
    analysis,
    findings: analysis.findings
      .filter((each) => (rule ?? each.rule) === each.rule)
      .sort(bySeverity),
    masked: await MaskedRun.load(service, ref, goldenRef ? [goldenRef] : []),
    golden: goldenRef && (await service.run(goldenRef)),
  };
}

function describeFinding(
  finding: JudgedFinding,
  { analysis, masked, golden }: AnalysedRun,
): object {
  const { rule, severity, source, index, message, evidence, goldenEvidence, verdict } = finding;
  const quoted = (sites: readonly Evidence[], run?: Run): object[] =>
    sites.slice(0, MOST_EVIDENCE).map((site) => ({
      index: site.index,
      note: masked.line(site.note),
      quote: masked.quote(site, run),
    }));
  return {
    rule,
    severity,
    source: describeSource(source, analysis.reviewedBy),
    userVerdict: verdict,
    message: masked.line(message),
    index,
    quote: masked.quote(finding),
    evidence: quoted(evidence),
    moreEvidence: evidence.length > MOST_EVIDENCE ? evidence.length - MOST_EVIDENCE : undefined,
    inPassingRun: golden && goldenEvidence && quoted(goldenEvidence, golden),
  };
}

function describeExplanation(explanation: Explanation, masked: MaskedRun): object {
  const { cause, headline, fault, source, judge, suspects, shouldHaveSaid, fix } = explanation;
  return {
    cause: masked.line(cause),
    headline: masked.line(headline),
    fault,
    source: describeSource(source, judge),
    suspects: suspects.map(({ index, reason }) => ({ index, reason: masked.line(reason) })),
    shouldHaveSaid: shouldHaveSaid?.map(({ index, text }) => ({ index, text: masked.line(text) })),
    fix: masked.line(fix && describeFix(fix)),
  };
}

function passingRunOf(logs: ServedLogs, { analysis, masked }: AnalysedRun): object | undefined {
  if (!analysis.golden) return undefined;
  const { ref, warning } = analysis.golden;
  return { log: logs.nameOf(ref.log), run: ref.run, warning: masked.line(warning) };
}

async function findingsOfRun(logs: ServedLogs, ref: RunRef, given: Input): Promise<object> {
  const analysed = await analyse(logs, ref, given.rule);
  const { analysis, findings, masked } = analysed;
  return {
    ...masked.heading(),
    notChecked: await notCheckedIn(logs, ref.log, [analysis]),
    explanation: analysis.explanation && describeExplanation(analysis.explanation, masked),
    passingRun: passingRunOf(logs, analysed),
    userNote: masked.line(analysis.note),
    dismissedByUser: analysis.dismissed.length || undefined,
    findings: await pageOf(findings, given.offset, (each) => describeFinding(each, analysed)),
  };
}

async function findingsOfLog(logs: ServedLogs, log: string, given: Input): Promise<object> {
  const { rule, cause, offset } = given;
  const places = (await runsMatching(logs, log, { rule, cause })).flatMap(({ run, rules }) =>
    rules.filter((each) => (rule ?? each) === each).map((_, position) => ({ run, position })),
  );
  const known = new Map<number, AnalysedRun>();
  const findings = await pageOf(places, offset, async ({ run, position }) => {
    const analysed = known.get(run) ?? (await analyse(logs, { log, run }, rule));
    known.set(run, analysed);
    const finding = analysed.findings[position];
    if (!finding) throw new Error('The stored results have changed meanwhile. Ask again.');
    const passingRun = finding.goldenEvidence && passingRunOf(logs, analysed);
    const { id } = analysed.masked.heading();
    return { run, id, ...describeFinding(finding, analysed), passingRun };
  });
  return { notChecked: await notCheckedIn(logs, log, await logs.summariesOf(log)), findings };
}

export const getFindings = defineTool({
  name: 'get_findings',
  title: 'Get the Findings of an Agent Log',
  description:
    'Gives findings, each with the index of its message, a quote and its evidence. For one run it also explains what went wrong, what the user should have been told and what to change, and names a passing run of the same task if there is one. Without a run, it lists the findings of the whole log, or of one rule or cause. No findings is not a pass: see notChecked.',
  input,
  async answer(logs, given) {
    const log = logs.find(given.log);
    const { run } = given;
    if (run !== undefined && given.cause !== undefined)
      throw new Error('Give a run or a cause, but not both.');
    const found = await (run === undefined
      ? findingsOfLog(logs, log, given)
      : findingsOfRun(logs, await findRun(logs, log, run), given));
    return { log: logs.nameOf(log), ...found };
  },
});
