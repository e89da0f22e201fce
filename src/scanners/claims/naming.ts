import { memoize } from '../../transcript/memoize';
import { policyOf } from '../../transcript/policy';
import type { ToolRecord } from '../../transcript/records';
import type { Run } from '../../transcript/run';
import { termsOf, termsOfName } from '../../transcript/words';
import { openingTerms } from './clauses';
import { fieldsIn, holderOf, isLabel, nameOf, type Field } from './fields';

export function termSet(words: string): ReadonlySet<string> {
  return new Set(termsOf(words));
}

/** These words can describe almost any sum of money, so they do not identify a field. */
export const PRICE =
  termSet(`pay paid payment price cost charge bill total amount premium fee rate spend spent
  worth`);

/** These words often appear near a value, but do not say which field it belongs to. */
const PADDING =
  termSet(`already still currently actually really definitely pretty sure think thought
  believe remember know around roughly nearly almost approximately something least right even anyway
  though apparently obviously basically honestly luckily like just yet ever never whole thing moment minute time start end
  got getting sitting im ive guys lot every month year week day night
  monthly yearly next last coming morning afternoon evening set supposed says said told since back
  within certain positive put yes yep hi hello good well ok yeah recently ago monday tuesday wednesday thursday friday saturday sunday booked ordered bought sent total`);

/** Every term that a record uses, in its keys or its short texts. */
export const vocabularyOf = memoize((record: ToolRecord): ReadonlySet<string> => {
  const fields = fieldsIn(record.message).filter(({ owner }) => owner.record === record);
  const labels = fields.map(({ value }) => value).filter(isLabel);
  const names = [record.call.name, ...fields.map(({ key }) => key), ...labels];
  return new Set(names.flatMap(termsOfName));
});

/**
 * Scores how well the words around a value name a field. A score above zero is a match. Words of
 * the field's name, their synonyms and words of the enclosing object add to the score. Words of the
 * name that were not said subtract from it, and so do nearby words that the record never uses.
 */
export function namingScore(
  field: Field,
  said: readonly string[],
  nearby: readonly string[],
  synonyms: readonly ReadonlySet<string>[],
): number {
  const name = nameOf(field);
  const isMeant = (term: string): boolean =>
    synonyms.some((group) => group.has(term) && said.some((word) => group.has(word)));
  const isSpecific = (term: string): boolean => said.includes(term) && !PRICE.has(term);
  const holder = holderOf(field);
  let score = Number(holder.some(isMeant));
  for (const term of name) {
    if (said.includes(term)) score += isMeant(term) ? 1.5 : 2;
    else score += isMeant(term) ? 1 : -0.3;
  }
  const ofOwner = said.filter((term) => !name.includes(term) && field.owner.terms.has(term));
  score += Math.min(2, new Set(ofOwner).size);
  if (score <= 0) return score;
  const isForeign = (term: string): boolean =>
    !/[\d']/.test(term) &&
    !PADDING.has(term) &&
    !synonyms.some((group) => group.has(term)) &&
    !vocabularyOf(field.owner.record).has(term);
  const penalty = [...name, ...holder].some(isSpecific) ? 0.4 : 1.5;
  return score - penalty * nearby.filter(isForeign).length;
}

const ATTACHED = /\b(?:for|in|with|at|from|paid|pay|owe) (?:the|my|our|an?) (\p{L}+(?: \p{L}+)?)/u;

/**
 * Whether the text attaches a value to something that neither the record nor the policy mentions,
 * as in "£40 for the taxi".
 */
export function isTiedElsewhere(text: string, { owner }: Field, run: Run): boolean {
  const terms = openingTerms(ATTACHED.exec(text)?.[1] ?? '').filter((term) => !PADDING.has(term));
  const isKnown = (term: string): boolean =>
    vocabularyOf(owner.record).has(term) || policyOf(run).terms.has(term);
  return terms.length > 0 && !terms.some(isKnown);
}

/** The fields that score above zero, the best first. */
export function bestNamed(fields: readonly Field[], scoreOf: (field: Field) => number): Field[] {
  return fields
    .map((field) => ({ field, score: scoreOf(field) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ field }) => field);
}
