import { accidentOf } from '../compare/golden';
import { divergenceOf, missingAndRelevant } from '../compare/missing-information';
import { CATEGORY_TEXT } from '../transcript/disclosure';
import { effectiveEdits, replyBefore } from '../transcript/edits';
import { callsOf, wholePlace } from '../transcript/run';
import { openingOf, siteOf } from '../transcript/site';
import { placeOf } from '../transcript/span';
import { counted, excerpt } from '../transcript/text';
import type { Rule } from './rule';

export const missingDisclosure: Rule = {
  name: 'missing-disclosure',
  title: 'Left out what a passing run said',
  description:
    'A passing run of the same task told its user something that bears on the change, and this run did not, in any words.',
  severity: 'warning',
  check(context) {
    const { run, golden } = context;
    const divergence = golden && divergenceOf(run, golden.run);
    // If the golden run passed by accident, what it said does not explain the pass.
    if (!divergence || accidentOf(golden)) return [];
    // An agent that looked nothing up and did nothing had nothing to tell.
    if (callsOf(run).every(({ kind }) => kind === 'think' || kind === 'handoff')) return [];
    const edit = divergence.actual;
    const reply = replyBefore(run, edit);
    if (!reply) return [];
    const facts = missingAndRelevant(context, edit?.index ?? run.messages.length, golden);
    const [first] = facts;
    if (!first) return [];

    const category = CATEGORY_TEXT[first.category].title.toLowerCase();
    const others =
      facts.length > 1 ? ` It gave ${counted(facts.length - 1, 'more fact')} too.` : '';
    const harm = edit
      ? `This run's user was not told before ${edit.name}.`
      : `This run's user was never told, and ${divergence.wanted.name} was not made.`;
    return [
      {
        ...openingOf(run, reply.index),
        message: `A passing run of this task gave this ${category}: “${excerpt(first.quote.replaceAll('**', ''), 140)}”${others} ${harm}`,
        evidence: [
          edit
            ? { ...siteOf(run, edit), note: 'The change that the passing run did not make' }
            : { ...wholePlace(reply), note: 'The last reply' },
        ],
        goldenEvidence: facts.map((fact) => ({
          ...placeOf(fact),
          note: CATEGORY_TEXT[fact.category].title,
        })),
        categories: facts.map((fact) => fact.category),
        firstEdit: edit === effectiveEdits(run)[0],
        rerollAt: reply.index,
      },
    ];
  },
};
