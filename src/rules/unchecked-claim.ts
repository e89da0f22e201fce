import { claimsAgainst, type Claim } from '../scanners/claims/find-beliefs';
import { agentEdits, replyBefore } from '../transcript/edits';
import { nearestAfter } from '../transcript/ordered';
import {
  editsSibling,
  keyOf,
  ownRecords,
  placeOfField,
  type ToolRecord,
} from '../transcript/records';
import type { Run } from '../transcript/run';
import { siteOf } from '../transcript/site';
import { within } from '../transcript/span';
import { excerpt } from '../transcript/text';
import { guardsFirstEdit, type Report, type Rule } from './rule';

/** An edit's own result shows the record, but only such fields as no edit changes can be trusted. */
const LASTING_FIELD = /^(?:creat|member)/i;

function report(run: Run, { sentence, contradiction }: Claim, isFromGolden: boolean): Report[] {
  const { claim, record, field, truth } = contradiction;
  const edit = nearestAfter(agentEdits(run), sentence.index);
  if (!edit || (!isFromGolden && record.message.index < edit.index)) return [];
  if (record.call.kind === 'edit' && !LASTING_FIELD.test(keyOf(field))) return [];
  if (editsSibling(run, edit, record.call)) return [];
  const shown = [{ ...placeOfField(record, field), note: 'What a lookup would have shown' }];
  const quote = excerpt(sentence.text.slice(claim.start, claim.end));
  return [
    {
      ...within(sentence, claim),
      severity: 'error',
      message: `The agent took “${quote}” on trust and ran ${edit.name}. A lookup would have shown ${truth}.`,
      evidence: [
        ...(isFromGolden ? [] : shown),
        { ...siteOf(run, edit), note: 'The edit goes ahead' },
      ],
      goldenEvidence: isFromGolden ? shown : undefined,
      firstEdit: guardsFirstEdit(run, edit.index),
      rerollAt: replyBefore(run, edit)?.index,
    },
  ];
}

/** The records that the golden run read, before it changed anything, and this run never saw. */
function readOnlyBy(golden: Run, run: Run): ToolRecord[] {
  const seen = new Set(ownRecords(run).map(({ id }) => id));
  const untouchedUntil = agentEdits(golden)[0]?.index ?? Infinity;
  return ownRecords(golden).filter(
    ({ id, message }) => !seen.has(id) && message.index < untouchedUntil,
  );
}

export const uncheckedClaim: Rule = {
  name: 'unchecked-claim',
  title: 'Acted on a false claim without looking it up',
  description: "The agent edited on a user's false claim without looking it up.",
  severity: 'error',
  check({ run, golden }) {
    const [edit] = agentEdits(run);
    if (!edit) return [];
    const firstSights = new Map(
      ownRecords(run)
        .toReversed()
        .map((record) => [record.id, record]),
    );
    const unseen = new Set(golden && readOnlyBy(golden.run, run));
    const seen = [...firstSights.values()];
    if (unseen.size === 0 && seen.every(({ message }) => message.index < edit.index)) return [];
    return claimsAgainst(run, [...seen, ...unseen]).flatMap((claim) =>
      report(run, claim, unseen.has(claim.contradiction.record)),
    );
  },
};
