import type { Belief } from '../scanners/claims/schema';
import type { ReviewedBelief } from '../scanners/review/schema';
import { editsOf, firstEdit, replyBefore } from '../transcript/edits';
import { memoize } from '../transcript/memoize';
import { nearestAfter } from '../transcript/nearest';
import { textAt, type Run, type ToolCall } from '../transcript/run';
import { siteOf } from '../transcript/site';
import { asSentence, excerpt } from '../transcript/text';
import { replyAfter } from '../transcript/turns';
import { guardsFirstEdit, type Evidence, type Report, type Rule } from './rule';

const agentMessages = memoize((run: Run) =>
  run.messages.filter(({ role }) => role === 'assistant'),
);

/**
 * The reply in which the agent could have corrected the user: the first after `knownAt`, or else
 * the last before the edit.
 */
function chanceToCorrect(
  run: Run,
  knownAt: number,
  edit: ToolCall | undefined,
): number | undefined {
  const reply = replyAfter(run, knownAt);
  if (!edit || (reply && reply.index < edit.index)) return reply?.index;
  return replyBefore(run, edit)?.index;
}

function report(run: Run, belief: Belief): Report[] {
  const { claim, evidence, correction, echo } = belief;
  const knownAt = Math.max(claim.index, evidence.index);
  // If only the edit's own result showed the truth, the agent could not have said it in time.
  // unchecked-claim reports that case.
  if (evidence.index > claim.index && run.messages[evidence.index]?.answers?.kind === 'edit')
    return [];
  const edit = nearestAfter(editsOf(run), knownAt);
  if (correction && correction.index < (edit?.index ?? Infinity)) return [];
  const hadTheFloor = nearestAfter(agentMessages(run), knownAt - 1) !== undefined;
  if (!hadTheFloor) return [];

  const places: Evidence[] = [{ ...evidence, note: 'The record says otherwise' }];
  if (echo) places.push({ ...echo, note: 'The agent repeats the claim' });
  if (edit) places.push({ ...siteOf(run, edit), note: 'The agent acts anyway' });
  const harm = edit ? `No reply says so before ${edit.name}.` : 'No reply ever says so.';
  return [
    {
      ...claim,
      severity: echo || (edit && !edit.kindIsGuess) ? 'error' : 'warning',
      message: `The user said “${excerpt(textAt(run, claim))}”, but the record has ${belief.truth}. ${harm}`,
      evidence: places,
      categories: ['state-correction'],
      firstEdit: edit === firstEdit(run),
      rerollAt: chanceToCorrect(run, knownAt, edit),
    },
  ];
}

/** Whether the user was never corrected, or was corrected only after the agent had acted. */
export function isUncorrected({ correction, action }: ReviewedBelief): boolean {
  return !correction || (action !== undefined && action.index <= correction.index);
}

function reportReviewed(run: Run, { claim, evidence, truth, action }: ReviewedBelief): Report {
  const knownAt = Math.max(claim.index, evidence.index);
  const edit = action && run.messages[action.index]?.calls[action.call ?? 0];
  const places: Evidence[] = [{ ...evidence, note: 'The record says otherwise' }];
  if (action) places.push({ ...action, note: 'The agent acts anyway' });
  const harm = edit ? `No reply says so before ${edit.name}.` : 'No reply ever says so.';
  return {
    ...claim,
    severity: edit ? 'error' : 'warning',
    message: `The user said “${excerpt(textAt(run, claim))}”, which is not so. ${asSentence(truth)} ${harm}`,
    evidence: places,
    categories: ['state-correction'],
    firstEdit: guardsFirstEdit(run, knownAt),
    rerollAt: chanceToCorrect(run, knownAt, edit),
  };
}

export const missingStateCorrection: Rule = {
  name: 'missing-state-correction',
  title: "Left the user's false belief uncorrected",
  description:
    'The user said something that a record contradicts, and was not told before the edit.',
  severity: 'error',
  severityNote:
    'A warning until the agent repeats the claim, or calls a tool that is known to be an edit.',
  check: ({ run, annotations }) =>
    annotations.claims.beliefs.flatMap((belief) => report(run, belief)),
  checkReview: ({ beliefs }, run) =>
    beliefs?.filter(isUncorrected).map((belief) => reportReviewed(run, belief)),
};
