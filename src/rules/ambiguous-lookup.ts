import { agentEdits, replyBefore } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import type { JsonPath } from '../transcript/json';
import { wasSpoken } from '../transcript/mentions';
import { placeOfField, recordsOf, targetOf, type ToolRecord } from '../transcript/records';
import type { Run } from '../transcript/run';
import { siteOf } from '../transcript/site';
import { excerpt } from '../transcript/text';
import { guardsFirstEdit, type Rule } from './rule';

interface Listing {
  record: ToolRecord;
  field: JsonPath;
  count: number;
}

/** For each id that a lookup listed beside others, the first such list. */
function listings(run: Run): Map<unknown, Listing> {
  const found = new Map<unknown, Listing>();
  const listed = recordsOf(run).filter(({ path }) => path.length === 1);
  const matches = groupBy(listed, ({ message }) => message);
  for (const record of recordsOf(run).toReversed()) {
    if (record.path.length === 1) {
      const count = matches.get(record.message)?.length ?? 0;
      if (count > 1) found.set(record.id, { record, field: [], count });
    }
    for (const [key, list] of Object.entries(record.value)) {
      if (!Array.isArray(list) || list.length < 2) continue;
      for (const id of list) found.set(id, { record, field: [key], count: list.length });
    }
  }
  return found;
}

export const ambiguousLookup: Rule = {
  name: 'ambiguous-lookup',
  title: 'Edited one of several records without naming it',
  description: 'The agent picked one of several records to edit, and never named it to the user.',
  isOffByDefault: true,
  check({ run }) {
    const unnamed = agentEdits(run).filter(
      (edit) => targetOf(edit) !== undefined && !wasSpoken(run, edit.index, targetOf(edit)),
    );
    const listed = unnamed.length > 0 ? listings(run) : undefined;
    return unnamed.flatMap((edit) => {
      const target = targetOf(edit) ?? '';
      const listing = listed?.get(target);
      if (!listing || listing.record.message.index > edit.index) return [];
      return {
        ...siteOf(run, edit),
        severity: 'info',
        message: `${edit.name} changed ${excerpt(target)}, one of ${listing.count} that the lookup gave. The user was never told which.`,
        evidence: [{ ...placeOfField(listing.record, listing.field), note: 'The candidates' }],
        firstEdit: guardsFirstEdit(run, edit.index),
        rerollAt: replyBefore(run, edit)?.index,
      };
    });
  },
};
