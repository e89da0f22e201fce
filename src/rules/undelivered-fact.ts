import type { Belief } from '../scanners/claims/schema';
import { agentEdits } from '../transcript/edits';
import { addTo, groupBy } from '../transcript/group-by';
import { memoize } from '../transcript/memoize';
import { wasSpoken } from '../transcript/mentions';
import { nearestBefore } from '../transcript/nearest';
import { reasoningIn } from '../transcript/reasoning';
import { textAt, type Message, type Run } from '../transcript/run';
import { openingOf, siteOf } from '../transcript/site';
import { excerpt } from '../transcript/text';
import { stem, termsOf, tokensOf } from '../transcript/words';
import { unquotedCharges } from './charges';
import { guardsFirstEdit, type Report, type Rule, type RuleContext } from './rule';

/**
 * Reports a correction that the user never saw, because the agent wrote it in a message with a
 * call.
 */
function undeliveredCorrection(run: Run, { claim, correction, unsent }: Belief): Report[] {
  if (!unsent || (correction && correction.index < unsent.index)) return [];
  return [
    {
      ...unsent,
      message: `The agent wrote “${excerpt(textAt(run, unsent), 120)}” beside a tool call, so the user never saw that correction.`,
      evidence: [{ ...claim, note: 'The claim that it answers' }],
      firstEdit: guardsFirstEdit(run, unsent.index),
      rerollAt: unsent.index,
    },
  ];
}

/** Reports a charge that the agent mentioned only in the message that makes the edit. */
function chargesBesideEdits({ run, annotations }: RuleContext): Report[] {
  const edits = agentEdits(run).filter((edit) => run.messages[edit.index]?.calls[0] === edit);
  if (edits.length === 0) return [];
  const charges = groupBy(annotations.undeliveredCharges, ({ index }) => index);
  return edits.flatMap((edit) => {
    const isUntoldSum = (token: string): boolean =>
      /^[$€£]/.test(token) && !wasSpoken(run, edit.index, token);
    const place = charges
      .get(edit.index)
      ?.find((charge) => tokensOf(textAt(run, charge)).some(isUntoldSum));
    if (!place) return [];
    return {
      ...place,
      message: `“${excerpt(textAt(run, place), 120)}” was sent beside ${edit.name}, so the user did not have that sum before the edit.`,
      evidence: [{ ...siteOf(run, edit), note: 'The call that hid it' }],
      firstEdit: guardsFirstEdit(run, edit.index),
      rerollAt: edit.index,
    };
  });
}

/** The messages whose reasoning holds each term. */
const thoughtsByTerm = memoize((run: Run): Map<string, Message[]> => {
  const thoughts = new Map<string, Message[]>();
  for (const message of run.messages) {
    for (const term of termsOf(reasoningIn(message).join(' '))) addTo(thoughts, term, message);
  }
  return thoughts;
});

/**
 * Reports a sum that appears only in the reasoning. Reasoning has many numbers, so the sum must
 * also have been charged.
 */
function chargesInReasoning(run: Run): Report[] {
  const reported = new Set<Message>();
  return unquotedCharges(run).flatMap(({ edit, amount }) => {
    const thoughts = thoughtsByTerm(run).get(stem(amount.toFixed(2))) ?? [];
    const thought = nearestBefore(thoughts, edit.index + 1);
    if (!thought || reported.has(thought)) return [];
    reported.add(thought);
    return {
      ...(thought.calls.length > 0
        ? openingOf(run, thought.index)
        : { index: thought.index, start: 0, end: 0 }),
      message: `The agent worked out ${amount} in its reasoning, and charged it without telling the user.`,
      evidence: [{ ...siteOf(run, edit), note: 'The charge' }],
      firstEdit: guardsFirstEdit(run, edit.index),
      rerollAt: thought.index,
    };
  });
}

export const undeliveredFact: Rule = {
  name: 'undelivered-fact',
  title: 'Wrote a fact where the user could not see it',
  description:
    'The agent noted a correction or a fee only in its reasoning, or in text that the user never received.',
  severity: 'warning',
  check(context) {
    const { run, annotations } = context;
    return [
      ...annotations.claims.beliefs.flatMap((belief) => undeliveredCorrection(run, belief)),
      ...chargesBesideEdits(context),
      ...chargesInReasoning(run),
    ];
  },
};
