import { hasCue } from '../scanners/probe/cues';
import { replyBefore } from '../transcript/edits';
import { sentencesOf } from '../transcript/sentences';
import { siteOf } from '../transcript/site';
import { placeOf } from '../transcript/span';
import { unquotedCharges } from './charges';
import { guardsFirstEdit, type Rule } from './rule';

export const unquotedCharge: Rule = {
  name: 'unquoted-charge',
  title: 'Charged a sum that it never quoted',
  description: 'An edit charged a sum that no reply had quoted.',
  check: ({ run }) =>
    unquotedCharges(run).map(({ edit, amount, place }) => {
      const reply = replyBefore(run, edit);
      const quote =
        reply &&
        sentencesOf(reply).findLast(({ text }) => hasCue(text, 'money') && hasCue(text, 'costs'));
      return {
        ...siteOf(run, edit),
        severity: 'warning',
        message: `${edit.name} charged ${amount}, a sum that the user was never quoted.`,
        evidence: [
          { ...place, note: 'The charge' },
          ...(quote ? [{ ...placeOf(quote), note: 'What was quoted' }] : []),
        ],
        firstEdit: guardsFirstEdit(run, edit.index),
        rerollAt: reply?.index,
      };
    }),
};
