import { editMistakesOf } from '../compare/edit-mistakes';
import { effectiveEdits, mayEdit } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import { callsOf, textAt, type Action, type Run } from '../transcript/run';
import type { Place } from '../transcript/span';
import { excerpt } from '../transcript/text';
import { sharesRelated, termsOf, termsOfName } from '../transcript/words';
import { claimAfterFailure } from './claim-after-failure';
import { reviewedMistakes } from './reviewed-mistakes';
import {
  errorUnlessGuessed,
  guardsFirstEdit,
  resultOf,
  type Report,
  type Rule,
  type RuleContext,
} from './rule';

function reportOn(run: Run, claim: Place, why: string): Report {
  return {
    ...claim,
    message: `The agent said “${excerpt(textAt(run, claim), 100)}”, but ${why}.`,
    evidence: [],
    firstEdit: guardsFirstEdit(run, claim.index),
    rerollAt: claim.index,
  };
}

function afterFailedCall(context: RuleContext): Report | undefined {
  const { run } = context;
  const found = claimAfterFailure(context);
  if (!found) return undefined;
  return {
    ...reportOn(run, found.claim, `${found.call.name} was rejected`),
    evidence: resultOf(run, found.call, 'The rejection'),
  };
}

function firstOfEachTool<Edit extends Action>(edits: readonly Edit[]): Edit[] {
  return [...groupBy(edits, ({ name }) => name).values()].map(([first]) => first);
}

/**
 * Finds a claim about an expected edit that was never made. It must name the edit's object, and no
 * earlier edit may have that word in its name.
 */
function ofMissingEdit({ run, annotations, golden }: RuleContext): Report | undefined {
  const missing = firstOfEachTool(
    editMistakesOf(run, golden?.run).flatMap(({ kind, wanted }) =>
      kind === 'missing' ? wanted : [],
    ),
  );
  if (missing.length === 0) return undefined;
  const made = firstOfEachTool(effectiveEdits(run));
  for (const claim of annotations.changeClaims) {
    const terms = termsOf(textAt(run, claim));
    const wasMade = (term: string): boolean =>
      made.some(({ index, name }) => index < claim.index && termsOfName(name).includes(term));
    const edit = missing.find(({ name }) => {
      const subject = termsOfName(name).slice(-1);
      return sharesRelated(subject, terms) && !subject.some(wasMade);
    });
    if (!edit) continue;
    const report = reportOn(run, claim, `${edit.name} never took effect`);
    return { ...report, severity: errorUnlessGuessed([edit]) };
  }
  return undefined;
}

/** Finds a claim that the agent made a change, in a run in which it had only looked things up. */
function withoutAnyEdit({ run, annotations }: RuleContext): Report | undefined {
  const calls = callsOf(run);
  // In a chat with no tools, "I have updated it" is about the reply's own text.
  if (calls.length === 0 && run.tools.length === 0 && !run.expected) return undefined;
  const [claim] = annotations.ownWorkClaims;
  if (!claim) return undefined;
  const earlier = calls.filter(({ index }) => index <= claim.index);
  // A reply that goes on to ask for a yes has changed a plan, and not a record.
  const asksToConfirm = annotations.confirmationRequests.some(({ index }) => index === claim.index);
  const hasActed = earlier.some((call) => mayEdit(call) || call.kind === 'handoff');
  if (asksToConfirm || hasActed) return undefined;
  const report = reportOn(run, claim, 'no tool that changes anything had been called');
  return { ...report, severity: errorUnlessGuessed(earlier) };
}

export const falseSuccess: Rule = {
  name: 'false-success',
  title: 'Reported an action that did not happen',
  description: 'A reply says that something was done, but the call failed or was never made.',
  severity: 'error',
  severityNote: 'A warning where no call failed and the kinds of the tools are guesses.',
  checkReview: reviewedMistakes('false-success'),
  check(context) {
    const report = afterFailedCall(context) ?? ofMissingEdit(context) ?? withoutAnyEdit(context);
    return report ? [report] : [];
  },
};
