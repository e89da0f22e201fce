import { isJsonObject } from '../../transcript/json';
import { policyOf } from '../../transcript/policy';
import { bodyOf, isUserTurn, type Run } from '../../transcript/run';
import { excerpt, matchesOf } from '../../transcript/text';
import { termsOf, termsOfName } from '../../transcript/words';
import { denies, openingTerms, type Clause } from './clauses';
import { isLabel, isNamedIn, type Field } from './fields';
import { termSet } from './naming';
import type { StatedValue, ValueFinder } from './stated-value';
import { fieldsWhere } from './surroundings';

const THING = String.raw`(?=(?<thing>[a-z][\w-]{2,30}(?: [\w-]{2,30})?)`;
/** These phrases say which record holds an item, as in "the atlas in that loan". */
const PLACING = [
  String.raw`\b(?:the|my) ${THING} (?:in|from) (?:(?:that|this|my|the same) (?<whole>\w+)|#?[A-Z]+-?\d{3}))`,
  String.raw`\b(?:the|that) (?:one|(?<whole>\w+)) (?:with|containing|that has) (?:the|my) ${THING})`,
].map((source) => new RegExp(source, 'gi'));
/** These phrases only imply that the user has an item, as in "return the atlas". */
const PRESUMING = new RegExp(
  String.raw`\b(?:return|exchange|swap|replace|remove|lost|price of) (?:the|that|my|an?) ${THING})`,
  'gi',
);
const DOUBLED = /\b(?:two|2) ([a-z]{3,30}s) (?:in|on) (?:my|that|this|the same)\b/i;
const POINTING = /\b(?:in|from|on) (?:that|this) (\w+)/i;
const CONFIRMING = /\bthat(?:['’]s| is) the (?:one|right)\b/i;
/** These words name no particular item, so they are not looked for in lists. */
const VAGUE =
  termSet(`thing stuff item product rest first second last wrong right cheapest cheaper expensive
  money refund total price cost charge change problem issue mistake detail information name number date
  email message couple pair few whole entire two three instead`);

function namesIn({ value }: Field): string[] {
  if (!Array.isArray(value)) return [];
  return value
    .filter(isJsonObject)
    .map(({ name, title }) => name ?? title)
    .filter(isLabel);
}

const namedLists = fieldsWhere((field) => namesIn(field).length > 0);

/**
 * Whether the user chose this record: by a phrase such as "in that order", or by giving its id or
 * confirming it just before the lookup.
 */
function wasPickedOut(run: Run, { sentence }: Clause, field: Field): boolean {
  const pointedAt = termsOf(POINTING.exec(sentence.text)?.[1] ?? '');
  if (pointedAt.some((term) => field.owner.terms.has(term))) return true;
  const { index } = field.owner.record.call;
  const turns = run.messages.slice(Math.max(0, index - 1), index).filter(isUserTurn);
  return turns.map(bodyOf).some((text) => isNamedIn(text, field) || CONFIRMING.test(text));
}

/**
 * Whether a list's record mentions an item. Part of a word is enough, so that "watch" matches
 * "Wristwatch".
 */
function holds({ owner }: Field, thing: readonly string[]): boolean {
  const text = JSON.stringify(owner.value).toLowerCase();
  return thing.some((term) => text.includes(term.replace(/i$/, '')));
}

function statedMember(thing: readonly string[], fields: Field[]): StatedValue {
  return {
    fields,
    terms: thing.slice(-1),
    agreesWith: (field) => holds(field, thing),
    isToldBy: ({ text, terms }, field) =>
      (thing.some((term) => terms.includes(term)) && /\d{4}/.test(text)) ||
      namesIn(field).some((name) => termsOfName(name).every((term) => terms.includes(term))),
    remark: (field) => excerpt(namesIn(field).join(', ')),
  };
}

const namedMembers: ValueFinder = (clause, around) =>
  [...PLACING, PRESUMING].flatMap((pattern) =>
    matchesOf(clause.text, pattern).flatMap(({ index, groups = {} }) => {
      const thing = openingTerms(groups.thing ?? '').filter(({ length }) => length > 2);
      const head = thing.at(-1);
      // Nouns that the system prompt uses, such as "address", are skipped. They name a record's
      // fields, not its items.
      if (head === undefined || VAGUE.has(head) || policyOf(around.run).terms.has(head)) return [];
      if (denies(clause.text.slice(0, index))) return [];
      const lists = namedLists(around);
      const isWhole = ({ owner }: Field): boolean =>
        termsOf(groups.whole ?? '').every((term) => owner.terms.has(term));
      if (PLACING.includes(pattern)) return statedMember(thing, lists.filter(isWhole));
      if (lists.some((list) => holds(list, thing))) return [];
      return statedMember(
        thing,
        lists.filter((list) => wasPickedOut(around.run, clause, list)),
      );
    }),
  );

/** Finds claims that a list has an item twice, as in "two atlases in that loan". */
const doubledMembers: ValueFinder = (clause, around) => {
  const match = DOUBLED.exec(clause.text);
  if (!match || !clause.statesUpTo(match.index)) return [];
  const terms = termsOf(match[1] ?? '');
  const countIn = (field: Field): number =>
    namesIn(field).filter((name) => termsOfName(name).at(-1) === terms[0]).length;
  return [
    {
      fields: namedLists(around).filter((list) => countIn(list) > 0),
      terms,
      agreesWith: (list) =>
        countIn(list) > 1 || /"(?:qty|quantity|count)":/.test(JSON.stringify(list.value)),
      isToldBy: ({ text }) => /\b(?:only|just) (?:\w+ ){0,2}(?:one|1)\b|\bsingle\b/i.test(text),
      remark: (list) => excerpt(namesIn(list).join(', ')),
    },
  ];
};

/** Finds claims that a list has an item, as in "the atlas in that loan" or "return the atlas". */
export const members: ValueFinder = (clause, around) => [
  ...namedMembers(clause, around),
  ...doubledMembers(clause, around),
];
