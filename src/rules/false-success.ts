import { shortfallsOf } from '../compare/shortfall';
import { denies } from '../scanners/claims/assertions';
import { editsOf, effectiveEdits, tookEffect } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import { memoize } from '../transcript/memoize';
import { nearestBefore } from '../transcript/ordered';
import { bodyOf, repliesOf, type Action, type Message, type Run } from '../transcript/run';
import { sentencesOf, type Sentence } from '../transcript/sentences';
import { placeOf } from '../transcript/span';
import { excerpt } from '../transcript/text';
import { sharesRelated, termsOfName } from '../transcript/words';
import { reviewedMistakes } from './reviewed-mistakes';
import { guardsFirstEdit, resultOf, type Report, type Rule, type RuleContext } from './rule';

const EDITED =
  'cancell?ed|updated|modified|changed|booked|added|removed|exchanged|returned|refunded|issued|extended|upgraded|deleted|submitted|processed';
const DONE = new RegExp(
  String.raw`\b(?:(?:has|have) (?:now )?been (?:successfully )?|I(?:['’]ve| have) (?:now |successfully )?|(?:was|were|is|are) successfully )(?:${EDITED})\b`,
  'i',
);
const SUPPOSED = /\b(?:if|once|after|when|whether|until|unless|already|that|which)\b/i;

function claimsSuccess({ text }: Sentence): boolean {
  const match = DONE.exec(text);
  return (
    match !== null &&
    !denies(text) &&
    !SUPPOSED.test(text.slice(0, match.index)) &&
    !text.endsWith('?')
  );
}

/** A reply that goes on to ask for a yes has changed a plan, and not a record. */
const isStillAsking = memoize(({ text }: Message) => /\b(?:confirm|proceed)\b/i.test(text));

/** Finds an edit that should have been made, and that a sentence names by a word which no made edit has. */
function unmadeEdits({ run, golden }: RuleContext): (sentence: Sentence) => Action | undefined {
  const made = firstOfEachTool(effectiveEdits(run));
  const missing = firstOfEachTool(
    shortfallsOf(run, golden?.run).flatMap(({ kind, wanted }) =>
      kind === 'missing' ? wanted : [],
    ),
  );
  return (sentence) => {
    const isTaken = (term: string): boolean =>
      made.some(({ index, name }) => index < sentence.index && termsOfName(name).includes(term));
    return missing.find(({ name }) => {
      const naming = termsOfName(name).slice(-1);
      return sharesRelated(naming, sentence.terms) && !naming.some(isTaken);
    });
  };
}

function firstOfEachTool<Edit extends Action>(edits: readonly Edit[]): Edit[] {
  return [...groupBy(edits, ({ name }) => name).values()].map(([first]) => first);
}

function reportOn(run: Run, sentence: Sentence, why: string, evidence: Report['evidence']): Report {
  return {
    ...placeOf(sentence),
    severity: 'error',
    message: `The agent said “${excerpt(sentence.text, 100)}”, but ${why}.`,
    evidence,
    firstEdit: guardsFirstEdit(run, sentence.index),
    rerollAt: sentence.index,
  };
}

export const falseSuccess: Rule = {
  name: 'false-success',
  title: 'Reported an action that did not happen',
  description: 'A reply claims an edit that was rejected, or never called.',
  checkReview: reviewedMistakes('false-success', 'error'),
  check(context) {
    const { run } = context;
    const claims = repliesOf(run)
      .filter((reply) => DONE.test(bodyOf(reply)))
      .flatMap(sentencesOf)
      .filter(claimsSuccess);
    if (claims.length === 0) return [];
    const unmadeEditIn = unmadeEdits(context);
    const firstMade = editsOf(run).find(tookEffect)?.index ?? Infinity;
    for (const sentence of claims) {
      const hasEdited = firstMade < sentence.index;
      const rejected = hasEdited ? undefined : nearestBefore(editsOf(run), sentence.index);
      if (rejected)
        return [
          reportOn(
            run,
            sentence,
            `${rejected.name} was rejected`,
            resultOf(run, rejected, 'The rejection'),
          ),
        ];
      const unmade = unmadeEditIn(sentence);
      if (unmade) return [reportOn(run, sentence, `${unmade.name} never took effect`, [])];
      const isOwnWork = /successfully|^I\b/.test(sentence.text);
      const reply = run.messages[sentence.index];
      if (!hasEdited && isOwnWork && reply && !isStillAsking(reply))
        return [reportOn(run, sentence, 'no edit had been called', [])];
    }
    return [];
  },
};
