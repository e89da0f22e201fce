import { editMistakesOf } from '../compare/edit-mistakes';
import type { Finding } from '../rules/rule';
import type { AnnotatedRun } from '../scanners/annotations';
import { CAUSE_NAMES } from '../transcript/causes';
import type { Run } from '../transcript/run';
import { diagnose } from './diagnose';
import { bestLeads, type Explanation } from './explanation';
import { leadsOf } from './leads';

function explainOffline(
  { run, annotations }: AnnotatedRun,
  golden: Run | undefined,
  findings: readonly Finding[],
): Explanation {
  const failure = { run, annotations, golden, findings, editMistakes: editMistakesOf(run, golden) };
  return { ...diagnose(failure), ...leadsOf(failure), source: 'offline' };
}

/**
 * Explains what went wrong in a run. It uses the judge's explanation if there is one, and otherwise
 * the findings and edits.
 */
export function explain(
  subject: AnnotatedRun,
  golden: Run | undefined,
  findings: readonly Finding[],
): Explanation {
  const { review } = subject.annotations;
  if (!review?.explanation) return explainOffline(subject, golden, findings);
  const { headline, cause, fault, fix, suspects, injectAt } = review.explanation;
  const { judge, shouldHaveSaid = [] } = review;
  const advised = shouldHaveSaid.map(({ index, text }) => ({
    index,
    reason: `The user should have been told: ${text}`,
  }));
  return {
    headline,
    cause: cause ? CAUSE_NAMES[cause] : explainOffline(subject, golden, findings).cause,
    fault,
    fix,
    suspects,
    injectAt: injectAt ?? bestLeads(advised),
    shouldHaveSaid,
    source: 'judge',
    judge,
  };
}
