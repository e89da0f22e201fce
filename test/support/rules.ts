import { annotate } from '../../src/scanners/annotations';
import { describeSite } from '../../src/transcript/site';
import type { Rule } from '../../src/rules/rule';
import type { Run } from '../../src/transcript/run';

/** A rule's reports, with each place given as the text that stands there. */
export function reportsOf(rule: Rule, run: Run, golden?: Run) {
  const context = { ...annotate(run), golden: golden && annotate(golden) };
  return rule.check!(context).map((report) => ({
    ...report,
    text: describeSite(run, report),
    evidence: report.evidence.map((site) => describeSite(run, site)),
    goldenEvidence: report.goldenEvidence?.map((site) => describeSite(golden!, site)),
  }));
}
