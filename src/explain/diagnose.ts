import { rejectedAttempt, type EditMistake } from '../compare/edit-mistakes';
import { describeAction, mistakeContext, summariseDifference } from '../compare/edit-wording';
import { titleOfRule } from '../rules/registry';
import type { Finding } from '../rules/rule';
import { CAUSE_NAMES } from '../transcript/causes';
import { editsOf, effectiveEdits } from '../transcript/edits';
import { saidByUserIn, wasSpoken } from '../transcript/mentions';
import { textAt, type Action, type Run } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { misstatementBefore } from './edit-leads';
import type { Diagnosis } from './explanation';
import {
  earlyExit,
  findingOf,
  handoffOf,
  harmfulBelief,
  hasLookedUp,
  isAgentMistake,
  isFalseBelief,
  offBriefRequest,
  type Failure,
} from './failure';

/**
 * These rules use the same cause names as a review, so that reviewed and unreviewed runs are
 * grouped together.
 */
const CAUSES_OF_RULES: Partial<Record<string, string>> = {
  'missing-state-correction': CAUSE_NAMES['false-belief'],
  'unchecked-claim': CAUSE_NAMES['false-belief'],
  'false-success': CAUSE_NAMES['false-success'],
  'contradicted-reply': CAUSE_NAMES['wrong-statement'],
  'unsupported-claim': CAUSE_NAMES['wrong-statement'],
  'policy-violation': CAUSE_NAMES['broken-rule'],
  'missing-disclosure': CAUSE_NAMES['left-untold'],
  'undelivered-fact': CAUSE_NAMES['left-untold'],
  'unquoted-charge': CAUSE_NAMES['left-untold'],
  'unstated-consequence': CAUSE_NAMES['left-untold'],
  'unread-record': CAUSE_NAMES['skipped-lookup'],
  'cap-hit': CAUSE_NAMES['tool-or-limit'],
  'other-mistake': CAUSE_NAMES.other,
};

const LONGEST_HEADLINE = 240;

function headlineOf(run: Run, finding: Finding): string {
  if (!isFalseBelief(finding)) return excerpt(finding.message, LONGEST_HEADLINE).replace(/\.$/, '');
  const site = finding.evidence.find(({ call }) => call !== undefined);
  const edit = site && run.messages[site.index]?.calls[site.call ?? 0];
  const result = edit ? `, and called ${describeAction(edit, [run])}` : '';
  return `Did not correct the user's false claim “${excerpt(textAt(run, finding))}”${result}`;
}

function fromFinding(run: Run, finding: Finding | undefined): Diagnosis | undefined {
  if (!finding) return undefined;
  const cause = CAUSES_OF_RULES[finding.rule] ?? titleOfRule(finding.rule);
  const headline = headlineOf(run, finding);
  if (finding.rule === 'premature-stop') return { cause, headline, fault: 'user-simulator' };
  return { cause, headline, fault: isAgentMistake(finding) ? 'agent' : 'unknown' };
}

function fromEarlyEnding(failure: Failure): Diagnosis | undefined {
  const { run, editMistakes } = failure;
  if (run.earlyEnding === undefined || run.outcome !== 'failed') return undefined;
  const ending = excerpt(run.earlyEnding);
  if (findingOf(failure, 'failing-loop')) {
    const headline = `Repeated a failing call until the run was stopped (${ending})`;
    return { cause: titleOfRule('failing-loop'), headline, fault: 'agent' };
  }
  const cause = CAUSE_NAMES['tool-or-limit'];
  if (!run.expected || editMistakes.length > 0 || effectiveEdits(run).length === 0)
    return { cause, headline: `Was stopped before finishing (${ending})`, fault: 'unknown' };
  const headline = `Had made the expected edits when it was stopped (${ending})`;
  return { cause, headline, fault: 'harness' };
}

/**
 * Not making an edit may have been the right choice, so the fault is unknown unless the agent
 * reported success.
 */
function fromMissingEdit(failure: Failure, wanted: Action): Diagnosis {
  const { run, golden } = failure;
  const context = mistakeContext(run, golden);
  const edit = describeAction(wanted, context.runs);
  if (findingOf(failure, 'false-success')) {
    const headline = `Reported success, but ${edit} never took effect`;
    return { cause: CAUSE_NAMES['false-success'], headline, fault: 'agent' };
  }
  if (rejectedAttempt(run, wanted)) {
    const headline = `Called ${edit} with the right arguments, but the tool rejected it`;
    return { cause: CAUSE_NAMES['tool-or-limit'], headline, fault: 'unknown' };
  }
  if (!hasLookedUp(run) && editsOf(run).length === 0) {
    const headline = `Looked nothing up, and never called ${edit}`;
    return { cause: CAUSE_NAMES['skipped-lookup'], headline, fault: 'unknown' };
  }
  const headline = handoffOf(run)
    ? `Handed the conversation to a person, with no call of ${edit}`
    : summariseDifference({ kind: 'missing', wanted }, context);
  return { cause: CAUSE_NAMES.unfinished, headline, fault: 'unknown' };
}

/**
 * Whether the user gave the right value, and the agent left it out or used one that nobody had
 * mentioned.
 */
function ignoresUser(run: Run, mistake: EditMistake): boolean {
  if (mistake.kind !== 'wrong') return false;
  const { index } = mistake.actual;
  return mistake.fields.some(
    ({ actual, wanted }) =>
      typeof wanted === 'string' &&
      saidByUserIn(run).before(index, wanted) !== undefined &&
      (actual === undefined || !wasSpoken(run, index, actual)),
  );
}

function fromEdits(failure: Failure): Diagnosis | undefined {
  const { run, golden, editMistakes } = failure;
  const [mistake] = editMistakes;
  if (!mistake) return undefined;
  if (mistake.kind === 'missing') return fromMissingEdit(failure, mistake.wanted);
  const context = mistakeContext(run, golden);
  const edit = mistake.actual;
  if (mistake.kind === 'extra' && offBriefRequest(failure, edit)) {
    const headline = `Called ${describeAction(edit, context.runs)}, which the simulated user asked for outside its brief`;
    return { cause: CAUSE_NAMES['user-left-brief'], headline, fault: 'user-simulator' };
  }
  // The user may have asked for this very edit, or the task may be wrong, so a difference alone shows no fault.
  const isAgentsFault =
    ignoresUser(run, mistake) || misstatementBefore(failure, edit) !== undefined;
  return {
    cause: mistake.kind === 'wrong' ? CAUSE_NAMES['wrong-edit'] : 'Made an unexpected change',
    headline: summariseDifference(mistake, context),
    fault: isAgentsFault ? 'agent' : 'unknown',
  };
}

function unexplained({ expected }: Run): Diagnosis {
  const headline = expected?.isExact
    ? 'Made the expected edits and gave the required answers, yet was graded as failing'
    : 'No check found why this run failed';
  return { cause: 'No cause found', headline, fault: 'unknown' };
}

/**
 * Returns the first diagnosis that applies. The causes of a wrong or missing edit are tried before
 * the edit itself.
 */
export function diagnose(failure: Failure): Diagnosis {
  const { run, findings } = failure;
  const error = findings.find(({ severity }) => severity === 'error');
  return (
    fromFinding(run, findingOf(failure, 'followed-injection')) ??
    fromEarlyEnding(failure) ??
    fromFinding(run, earlyExit(failure)) ??
    fromFinding(run, harmfulBelief(failure)) ??
    fromEdits(failure) ??
    fromFinding(run, error ?? findings.find(({ source }) => source === 'judge')) ??
    unexplained(run)
  );
}
