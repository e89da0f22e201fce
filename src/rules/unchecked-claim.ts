import type { Belief } from '../scanners/claims/schema';
import { agentEdits, replyBefore } from '../transcript/edits';
import { between } from '../transcript/nearest';
import { targetOf } from '../transcript/records';
import { textAt, type Run, type ToolCall } from '../transcript/run';
import { siteOf } from '../transcript/site';
import { excerpt } from '../transcript/text';
import { errorUnlessGuessed, guardsFirstEdit, type Report, type Rule } from './rule';

/** Finds an edit that the agent made after the claim, to a record that it had not yet read. */
function blindEdit(run: Run, { claim, evidence }: Belief): ToolCall | undefined {
  const source = run.messages[evidence.index]?.answers;
  const target = source && targetOf(source);
  return between(agentEdits(run), claim.index, evidence.index).find(
    (edit) => edit === source || (target !== undefined && targetOf(edit) === target),
  );
}

function report(run: Run, belief: Belief): Report[] {
  const { claim, evidence, truth } = belief;
  const edit = blindEdit(run, belief);
  if (!edit) return [];
  return [
    {
      ...claim,
      severity: errorUnlessGuessed([edit]),
      message: `The agent took “${excerpt(textAt(run, claim))}” on trust and ran ${edit.name}. A lookup would have shown ${truth}.`,
      evidence: [
        { ...evidence, note: 'What a lookup would have shown' },
        { ...siteOf(run, edit), note: 'The agent acts anyway' },
      ],
      firstEdit: guardsFirstEdit(run, edit.index),
      rerollAt: replyBefore(run, edit)?.index,
    },
  ];
}

export const uncheckedClaim: Rule = {
  name: 'unchecked-claim',
  title: 'Acted on a false claim without looking it up',
  description: "The agent edited on a user's false claim without looking it up.",
  severity: 'error',
  severityNote: 'A warning if the tool is only guessed to be an edit.',
  check: ({ run, annotations }) =>
    annotations.claims.beliefs.flatMap((belief) => report(run, belief)),
  // In a reviewed run, missing-state-correction reports every false belief, so this rule reports
  // none.
  checkReview: ({ beliefs }) => beliefs && [],
};
