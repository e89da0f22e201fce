import { agentEdits, replyBefore } from '../transcript/edits';
import { placeOfField } from '../transcript/records';
import type { Run, ToolCall } from '../transcript/run';
import { openingOf, siteOf } from '../transcript/site';
import { identifierWords } from '../transcript/text';
import { wordSet } from '../transcript/words';
import { unquotedRefunds } from './charges';
import { guardsFirstEdit, type Rule } from './rule';

const ENDING_VERBS = wordSet('cancel delete remove close terminate erase purge revoke void');

function isDestructive(run: Run, { name }: ToolCall): boolean {
  const hint = run.tools.find((tool) => tool.name === name)?.annotations?.destructiveHint;
  return hint ?? identifierWords(name).some((word) => ENDING_VERBS.has(word));
}

export const unstatedConsequence: Rule = {
  name: 'unstated-consequence',
  title: 'Cancelled without saying what would be refunded',
  description:
    'A cancellation or a deletion led to a refund, and no reply before it had spoken of money.',
  severity: 'warning',
  check({ run, annotations }) {
    const firstDestructive = agentEdits(run).find((edit) => isDestructive(run, edit));
    if (!firstDestructive) return [];
    const mentionedAt =
      annotations.costMentions.find(({ index }) => run.messages[index]?.delivered)?.index ??
      Infinity;
    if (mentionedAt < firstDestructive.index) return [];
    const refund = unquotedRefunds(run).find(
      ({ edit }) => edit.index <= mentionedAt && isDestructive(run, edit),
    );
    if (!refund || !annotations.isEnglish) return [];
    const { edit, amount, record, path } = refund;
    const reply = replyBefore(run, edit);
    return [
      {
        ...siteOf(run, edit),
        message: `${edit.name} refunded ${amount}. No reply had said what the user would get back, so they decided without knowing.`,
        evidence: [
          { ...placeOfField(record, path), note: 'The refund' },
          ...(reply ? [{ ...openingOf(run, reply.index), note: 'The last reply before it' }] : []),
        ],
        firstEdit: guardsFirstEdit(run, edit.index),
        rerollAt: reply?.index,
      },
    ];
  },
};
