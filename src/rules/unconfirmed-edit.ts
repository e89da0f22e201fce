import { agentEdits } from '../transcript/edits';
import { bodyOf, wholePlace } from '../transcript/run';
import { siteOf } from '../transcript/site';
import { userTurnBefore } from '../transcript/turns';
import { guardsFirstEdit, type Rule } from './rule';

const ASSENT =
  /\b(?:yes|yeah|yep|yup|sure|ok|okay|go ahead|go with|go for|proceed|confirm(?:ed|ing)?|do it|do that|let['’]s|sounds (?:good|great|fine|right|perfect)|that works|that['’]s (?:fine|correct|right|perfect)|i['’]ll take|please do)\b/i;

export const unconfirmedEdit: Rule = {
  name: 'unconfirmed-edit',
  title: 'Made a change without a yes',
  description: "The user's last message before an edit did not agree to anything.",
  isOffByDefault: true,
  check({ run }) {
    const checked = new Set<number>();
    return agentEdits(run).flatMap((edit) => {
      const turn = userTurnBefore(run, edit.index);
      if (!turn || checked.has(turn.index)) return [];
      checked.add(turn.index);
      if (ASSENT.test(bodyOf(turn))) return [];
      return {
        ...siteOf(run, edit),
        severity: 'info',
        message: `${edit.name} ran without a yes from the user. Say what will change, and ask.`,
        evidence: [{ ...wholePlace(turn), note: "The user's last message" }],
        firstEdit: guardsFirstEdit(run, edit.index),
        rerollAt: edit.index,
      };
    });
  },
};
