import { isJsonObject } from '../../transcript/json';
import { memoize } from '../../transcript/memoize';
import { policyOf } from '../../transcript/policy';
import type { Message } from '../../transcript/run';
import { excerpt, matchesOf } from '../../transcript/text';
import { termsOf, termsOfName } from '../../transcript/words';
import { denies, openingTerms } from './clauses';
import { fieldsIn, isLabel, type Field } from './fields';
import { termSet } from './naming';
import type { StatedValue, ValueFinder } from './stated-value';

const PLACING = [
  /\b(?:the|my) (?<thing>[a-z][\w-]{2,30}(?: [\w-]{2,30})?) (?:in|from) (?:(?:that|this|my|the same) (?<whole>\w+)|#?[A-Z]+-?\d{3})/gi,
  /\b(?:the|that) (?:one|(?<whole>\w+)) (?:with|containing|that has) (?:the|my) (?<thing>[a-z][\w-]{2,30}(?: [\w-]{2,30})?)/gi,
];
/** These stand for any member of a list, or for something about the whole. */
const VAGUE =
  termSet(`thing stuff item product rest first second last wrong right cheapest expensive
  money refund total price cost charge change problem issue mistake detail information name number date
  email message`);

function namesIn({ value }: Field): string[] {
  const members = Array.isArray(value) ? value.filter(isJsonObject) : [];
  return members.map(({ name, title }) => name ?? title).filter(isLabel);
}

const namedListsIn = memoize((result: Message) =>
  fieldsIn(result).filter((field) => namesIn(field).length > 0),
);

function statedMember(thing: readonly string[], fields: Field[]): StatedValue {
  return {
    fields,
    terms: thing.slice(-1),
    // A part of a word is enough, so that a "watch" is found in a "Wristwatch".
    agreesWith: ({ owner }) =>
      thing.some((term) =>
        JSON.stringify(owner.value).toLowerCase().includes(term.replace(/i$/, '')),
      ),
    isToldBy: ({ text, terms }, field) =>
      (thing.some((term) => terms.includes(term)) && /\d{4}/.test(text)) ||
      namesIn(field).some((name) => termsOfName(name).every((term) => terms.includes(term))),
    remark: (field) => excerpt(namesIn(field).join(', ')),
  };
}

/** Members of a list: "the atlas in that loan", or "the one with the atlas". */
export const members: ValueFinder = ({ text }, { run, results }) =>
  PLACING.flatMap((pattern) => matchesOf(text, pattern)).flatMap(({ index, groups = {} }) => {
    const thing = openingTerms(groups.thing ?? '').filter(({ length }) => length > 2);
    const head = thing.at(-1);
    // The prompt's own nouns, such as "address", name parts of a record and not things in it.
    if (head === undefined || VAGUE.has(head) || policyOf(run).terms.has(head)) return [];
    if (denies(text.slice(0, index))) return [];
    const isWhole = ({ owner }: Field): boolean =>
      termsOf(groups.whole ?? '').every((term) => owner.terms.has(term));
    return statedMember(thing, results.flatMap(namedListsIn).filter(isWhole));
  });
