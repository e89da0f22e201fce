import type { Run } from '../../transcript/run';
import { termsOf } from '../../transcript/words';
import { openingTerms, type Clause } from './clauses';
import { holderOf, nameOf, type Field } from './fields';
import { bestNamed, namingScore, PRICE, termSet } from './naming';
import {
  BALANCE,
  DAYS_IN,
  daysIn,
  holdsMoney,
  holdsSuchMoney,
  kindOf,
  MINOR_UNITS,
  numberFields,
  numberIn,
  ratioTo,
  unitOf,
} from './number-fields';
import { figuresIn, type Quantity } from './quantities';
import { toolTextOf, type Surroundings } from './surroundings';

// This file chooses the fields that a spoken number is about.

/**
 * Matches text after a number which shows that it is not a list's length, as in "two lessons that
 * ran late" or "a 2-hour lesson".
 */
const NOT_OF_LIST = /^-|^ \w+ (?:with|that|which|who|too?|from|for the same)\b/i;
const OWN_AMOUNT = /^ (?:that )?(?:I|we)(?:['’](?:m|re|ve)| pay| paid| owe| have)\b/i;
const OWN_ACCOUNT = /\b(?:I|we|my|our|you)\b/i;
const USING = /\b(?:used?|using|taken) (?:\w+ )?$/i;
const GROUP_OF = /\b(?:party|group|family|table) (?:of|for) $/i;
const HOW_MANY = /\bhow many (\w+)/i;

const USED = termSet('use usage taken took spent consumed');
const LIMIT = termSet('limit cap max maximum quota allowance');
const PEOPLE = termSet(
  'people person adult guest passenger traveler traveller attendee party group',
);
const MEASURES = [
  PEOPLE,
  ...[
    'weight weigh kg kilo',
    'gb gig gigabyte',
    'percent pct percentage',
    'square sq sqft feet ft',
    'hour hr hrs',
    'litre liter l',
  ].map(termSet),
];
const RATES = ['night nightly', 'day daily', 'week weekly', 'month monthly', 'year yearly annual'];
export const SYNONYMS = [PRICE, BALANCE, LIMIT, USED, ...MEASURES, ...RATES.map(termSet)];

const PERIODS = termSet('minute hour day week month year time');

/**
 * The nouns that a number counts: the words after it, or else the noun of a "how many" question in
 * the same message.
 */
export function nounsOf({ text, index }: Clause, { start, end }: Quantity, run: Run): string[] {
  const rest = text.slice(end);
  if (rest.startsWith('%')) return termsOf('percent');
  if (/^ of us\b/i.test(rest) || GROUP_OF.test(text.slice(0, start))) return termsOf('people');
  if (rest === '') return termsOf(HOW_MANY.exec(run.messages[index]?.text ?? '')?.[1] ?? '');
  return openingTerms(rest.replace(/^ or so/i, ''));
}

function counts(
  field: Field,
  nouns: readonly string[],
  nearby: readonly string[],
  lead: string,
): boolean {
  const name = [...nameOf(field), unitOf(field)];
  if (USING.test(lead) && !name.some((term) => USED.has(term))) return false;
  if (PERIODS.has(nouns[0] ?? '') && !name.some((term) => PERIODS.has(term))) return false;
  const isNamed = (noun: string): boolean =>
    name.includes(noun) ||
    (DAYS_IN.has(noun) && daysIn(name) > 0 && name.some((term) => nearby.includes(term))) ||
    MEASURES.some((group) => group.has(noun) && name.some((term) => group.has(term)));
  // If a list's entries have their own quantities, its length is not the count.
  if (
    Array.isArray(field.value) &&
    /"(?:balance|qty|quantity|count)":/.test(JSON.stringify(field.value))
  )
    return false;
  // A list whose key has several words, such as `saved_cards`, may hold only some of the items.
  if (Array.isArray(field.value) && nameOf(field).length > 1) return false;
  return nouns.some(isNamed) && !MINOR_UNITS.test(field.key) && !PRICE.has(name[0] ?? '');
}

export function namedFields(clause: Clause, quantity: Quantity, around: Surroundings): Field[] {
  const { run } = around;
  const fields = numberFields(around);
  const nouns = nounsOf(clause, quantity, run);
  const nearby = clause.termsAround(quantity, 5);
  const said = [...clause.terms, ...nouns];
  if (!quantity.isMoney && nouns.length > 0) {
    // A unit of time alone does not identify a field, so such words are left out of the score.
    const telling = said.filter((term) => !PERIODS.has(term));
    const mayCountList = !NOT_OF_LIST.test(clause.text.slice(quantity.end));
    const others = nearby.filter((term) => !nouns.includes(term));
    const scoreOf = (field: Field): number =>
      namingScore(field, telling, others, SYNONYMS) + Number(telling.includes(unitOf(field)));
    return bestNamed(
      fields.filter(
        (field) =>
          counts(field, nouns, nearby, clause.text.slice(0, quantity.start)) &&
          (mayCountList || !Array.isArray(field.value)),
      ),
      scoreOf,
    );
  }
  const isSum = quantity.isMoney || (kindOf(nearby) !== undefined && quantity.value > 12);
  const fits = (field: Field): boolean => {
    const name = nameOf(field);
    const isCalled = name.some((term) => nearby.includes(term) && !PERIODS.has(term));
    if (Array.isArray(field.value))
      return quantity.value === 0 && name.length === 1 && nouns.includes(name[0] ?? '');
    const isHeld = holderOf(field).some((term) => nearby.includes(term));
    if (quantity.value === 0 && !holdsMoney(field))
      return !/^free/i.test(clause.text.slice(quantity.start)) && name.includes(nouns.at(-1) ?? '');
    if (quantity.value === 0) return isCalled || isHeld;
    if (isCalled) return !isSum || holdsMoney(field) || !name.some((term) => PERIODS.has(term));
    return (isSum || (isHeld && quantity.value > 12)) && holdsSuchMoney(field, nearby);
  };
  return bestNamed(fields.filter(fits), (field) => namingScore(field, said, nearby, SYNONYMS));
}

/**
 * The fields to compare if the clause names none: those closest in value. This applies only to an
 * amount that the speaker calls their own, and that appears in no call or result.
 */
export function nearestAmounts(
  { text, terms }: Clause,
  { value, isMoney, end }: Quantity,
  around: Surroundings,
): Field[] {
  const rest = text.slice(end);
  const isOwn =
    OWN_AMOUNT.test(rest) || (isMoney && OWN_ACCOUNT.test(text) && !rest.startsWith(' of '));
  if (!isOwn || value <= 12 || figuresIn(toolTextOf(around)).includes(value)) return [];
  const said = /^ (?:a|per|each) /.test(rest) ? termsOf('price') : terms;
  return numberFields(around)
    .filter(
      (field) => holdsSuchMoney(field, said) && numberIn(field) !== 0 && ratioTo(value, field) < 3,
    )
    .sort((a, b) => ratioTo(value, a) - ratioTo(value, b));
}
