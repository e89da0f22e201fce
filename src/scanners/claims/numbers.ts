import { memoize } from '../../transcript/memoize';
import { isIdKey } from '../../transcript/records';
import { isReply, type Message } from '../../transcript/run';
import type { Span } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';
import { stem, termsOf } from '../../transcript/words';
import { openingTerms, type Clause } from './clauses';
import { fieldsIn, holderOf, nameOf, type Field } from './fields';
import { bestNamed, namingScore, termSet } from './naming';
import type { StatedValue, Surroundings, ValueFinder } from './stated-value';

const UNITS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const WORD_VALUES = new Map([
  ...UNITS.map((word, value) => [word, value] as const),
  ...TENS.map((word, position) => [word, 20 + 10 * position] as const),
  ['fifteen', 15],
  ['both', 2],
]);
const WORD = [...WORD_VALUES.keys()].join('|');
const NUMBER = new RegExp(
  String.raw`(?<![\w#/:.-])(?<sign>[$€£¥₹] ?)?(?<figure>\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,4})?(?![\d/:]|-\d|st\b|nd\b|rd\b|th\b| ?[ap]m\b)|(?:${WORD})(?:[ -](?:${UNITS.join('|')}))?\b)(?<scale> ?k\b| (?:hundred|thousand|grand)\b)?(?<currency> ?(?:dollars?|bucks|pounds|quid|euros?|usd|eur|gbp)\b)?`,
  'gi',
);
const NOTHING = /\b(?:no(?= \w)|nothing|(?<!(?:I|we)(?:['’]m|['’]re| am| are) |feel )free)\b/gi;
const FIGURE = /(?<![\w#]|\w-|\d:)\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,4})?(?!\d|[-:]\d)/g;
const STORED = /^-?([$€£¥₹]|[A-Z]{3} )?-?(\d[\d,]*(?:\.\d+)?) ?(%|[A-Za-z]+)?(?:$|[ /]\D)/;
const ROUGHLY = /(?:\b(?:about|around|roughly|like|nearly|almost|approx\w*|maybe|some) |~)$/i;
const AT_LEAST = /\b(?:over|more than|at least|above) $/i;
const AT_MOST = /\b(?:under|less than|fewer than|at most|up to|below|within) $/i;
const NOT_A_TOTAL =
  /^%? ?(?:(?:more|extra|less|fewer|additional|off|too|short|to sp\w+)\b|of (?:the|them|my|our|it|those|these|that)\b|or (?!so\b)|to \d)/i;
const NOT_A_QUANTITY =
  /\b(?:number|no|ending(?: in| with)?|extra|additional|by|first|last|the(?: only)?|that|this|these|those) $/i;
/** "Two orders that came late" counts only some of the orders. */
const SOME_OF = /^ \w+ (?:with|that|which|who|too?|from|for the same)\b/i;
const MINOR_UNITS = /cents|pence|minor/i;

/** Longer numbers are ids and phone numbers. */
const LARGEST_QUANTITY = 1e8;

const PRICE =
  termSet(`pay paid payment price cost charge bill total amount premium fee rate spend spent
  worth`);
const BALANCE = termSet('balance remain left credit owe due outstanding arrears available unused');
const LIMIT = termSet('limit cap max maximum quota allowance');
const PEOPLE = termSet('people person adult guest passenger traveler traveller attendee party');
const MEASURES = [
  PEOPLE,
  ...['weight weigh kg kilo', 'gb gig gigabyte', 'percent pct percentage'].map(termSet),
];
const RATES = ['night nightly', 'day daily', 'week weekly', 'month monthly', 'year yearly annual'];
const SYNONYMS = [PRICE, BALANCE, LIMIT, ...MEASURES, ...RATES.map(termSet)];
const PERIODS = termSet('minute hour day week month year time');

interface Quantity extends Span {
  value: number;
  isMoney: boolean;
}

function quantitiesIn(text: string): Quantity[] {
  return matchesOf(text, NUMBER).map(({ 0: whole, index, groups = {} }) => {
    const { sign, figure = '', scale, currency } = groups;
    const parts = figure.toLowerCase().replaceAll(',', '').split(/[ -]/);
    const base = parts.reduce((sum, part) => sum + (WORD_VALUES.get(part) ?? Number(part)), 0);
    const factor = scale && /hundred/i.test(scale) ? 100 : 1000;
    const value = scale ? base * factor : base;
    return { start: index, end: index + whole.length, value, isMoney: Boolean(sign ?? currency) };
  });
}

function zerosIn(text: string): Quantity[] {
  return matchesOf(text, NOTHING).map(({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
    value: 0,
    isMoney: true,
  }));
}

/** A field's number, in whole units and without its sign. */
function numberIn({ key, value }: Field): number | undefined {
  if (Array.isArray(value)) return value.length;
  const figure = typeof value === 'string' ? STORED.exec(value)?.[2]?.replaceAll(',', '') : value;
  if (figure === undefined || figure === null || typeof figure === 'boolean') return undefined;
  return Math.abs(Number(figure)) / (MINOR_UNITS.test(key) ? 100 : 1);
}

/** The unit that is written beside a stored number, such as `kg`. */
function unitOf({ value }: Field): string {
  const unit = typeof value === 'string' ? STORED.exec(value)?.[3] : undefined;
  return unit === '%' ? 'percent' : stem(unit?.toLowerCase() ?? '');
}

function holdsMoney(field: Field): boolean {
  const { key, value } = field;
  if (MINOR_UNITS.test(key) || (typeof value === 'string' && /[$€£¥₹]|\.\d\d$/.test(value)))
    return true;
  const last = nameOf(field).at(-1) ?? '';
  return !Array.isArray(value) && (PRICE.has(last) || BALANCE.has(last));
}

const numberFieldsIn = memoize((result: Message) =>
  fieldsIn(result).filter(
    (field) => !isIdKey(field.key) && (numberIn(field) ?? Infinity) < LARGEST_QUANTITY,
  ),
);

/** Every figure in a message, prose included. */
const figuresIn = memoize(({ text }: Message): number[] =>
  matchesOf(text, FIGURE).map(([figure]) => Number(figure.replaceAll(',', ''))),
);

/** Whether a number is what the speaker meant, who may have rounded it or given a bound. */
function meaningOf({ value, isMoney }: Quantity, lead: string): (actual: number) => boolean {
  if (AT_LEAST.test(lead)) return (actual) => actual >= value;
  if (AT_MOST.test(lead)) return (actual) => actual <= value;
  const rounding = value >= 20 && value % 5 === 0 ? 0.06 : 0;
  const margin = Math.max(value * (ROUGHLY.test(lead) ? 0.2 : rounding), isMoney ? 0.99 : 0.5);
  return (actual) => Math.abs(actual - value) <= margin;
}

/** What a number counts: the words that follow it. */
function nounsAfter(rest: string): string[] {
  if (rest.startsWith('%')) return termsOf('percent');
  return /^ of us\b/i.test(rest) ? termsOf('people') : openingTerms(rest.replace(/^ or so/i, ''));
}

function counts(field: Field, nouns: readonly string[]): boolean {
  const name = [...nameOf(field), unitOf(field)];
  const isNamed = (noun: string): boolean =>
    name.includes(noun) ||
    MEASURES.some((group) => group.has(noun) && name.some((term) => group.has(term)));
  // A list under a longer name, such as `saved_cards`, holds only some of them.
  if (Array.isArray(field.value) && nameOf(field).length > 1) return false;
  return nouns.some(isNamed) && !MINOR_UNITS.test(field.key) && !PRICE.has(name[0] ?? '');
}

function namedFields(clause: Clause, quantity: Quantity, fields: readonly Field[]): Field[] {
  const nouns = nounsAfter(clause.text.slice(quantity.end));
  const nearby = clause.termsAround(quantity, 5);
  const said = [...clause.terms, ...nouns];
  if (!quantity.isMoney && nouns.length > 0) {
    // A length of time may be that of anything, so another word has to say of what.
    const telling = said.filter((term) => !PERIODS.has(term));
    const others = nearby.filter((term) => !nouns.includes(term));
    const scoreOf = (field: Field): number =>
      namingScore(field, telling, others, SYNONYMS) + Number(telling.includes(unitOf(field)));
    return bestNamed(
      fields.filter((field) => counts(field, nouns)),
      scoreOf,
    );
  }
  const kind = [BALANCE, PRICE].find((group) => nearby.some((term) => group.has(term)));
  const isSum = quantity.isMoney || (kind !== undefined && quantity.value > 12);
  const fits = (field: Field): boolean => {
    const name = nameOf(field);
    const isCalled = name.some((term) => nearby.includes(term) && !PERIODS.has(term));
    if (Array.isArray(field.value))
      return quantity.value === 0 && name.length === 1 && nouns.includes(name[0] ?? '');
    if (quantity.value === 0) return isCalled && holdsMoney(field);
    if (isCalled) return !isSum || holdsMoney(field) || !name.some((term) => PERIODS.has(term));
    const isOtherKind = [BALANCE, PRICE].some(
      (group) => kind && group !== kind && name.some((term) => group.has(term)),
    );
    const isHeld = quantity.value > 12 && holderOf(field).some((term) => nearby.includes(term));
    return (isSum || isHeld) && holdsMoney(field) && !isOtherKind;
  };
  return bestNamed(fields.filter(fits), (field) => namingScore(field, said, nearby, SYNONYMS));
}

/** Whether a result or an earlier reply has the figure, or the named fields add up to it. */
function hasSource(
  isMeant: (actual: number) => boolean,
  named: readonly Field[],
  { index }: Clause,
  { run, results }: Surroundings,
): boolean {
  const replies = run.messages.slice(results[0]?.index, index).filter(isReply);
  const figures = [...results, ...replies].flatMap(figuresIn);
  const sums = new Map<string, number>();
  for (const field of named)
    sums.set(field.key, (sums.get(field.key) ?? 0) + (numberIn(field) ?? 0));
  const fromCents = figures.map((figure) => figure / 100);
  return [...figures, ...fromCents, ...sums.values()].some(isMeant);
}

function statedValue(clause: Clause, quantity: Quantity, around: Surroundings): StatedValue[] {
  const lead = clause.text.slice(0, quantity.start);
  const rest = clause.text.slice(quantity.end);
  if (NOT_A_TOTAL.test(rest) || !clause.affirms(quantity.start)) return [];
  if (!quantity.isMoney && (NOT_A_QUANTITY.test(lead) || SOME_OF.test(rest))) return [];
  const fields = namedFields(clause, quantity, around.results.flatMap(numberFieldsIn));
  if (fields.length === 0) return [];
  // Small numbers turn up everywhere by chance, so only a larger one is looked for in other places.
  const isDistinct = quantity.isMoney || quantity.value > 31;
  if (
    isDistinct &&
    quantity.value > 0 &&
    hasSource(
      (figure) => Math.abs(figure - quantity.value) <= Math.max(0.99, quantity.value / 50),
      fields,
      clause,
      around,
    )
  )
    return [];

  const isMeant = meaningOf(quantity, /^(?: or so|-?ish)/i.test(rest) ? 'about ' : lead);
  const agreesWith = (field: Field): boolean => {
    const actual = numberIn(field) ?? NaN;
    // Two things of a list may be two among more.
    const isPart =
      Array.isArray(field.value) &&
      quantity.value > 0 &&
      actual > quantity.value &&
      !/only|just/i.test(lead);
    const scaled =
      holdsMoney(field) && quantity.value > 0 ? [actual / 100, actual * 12, actual / 12] : [];
    return isPart || isMeant(actual) || scaled.some(meaningOf(quantity, ''));
  };
  const isToldBy: StatedValue['isToldBy'] = ({ text, terms }, field) => {
    const actual = numberIn(field) ?? NaN;
    const subject = [...nameOf(field), ...nounsAfter(rest)];
    const isOnSubject = subject.some((term) => terms.includes(term));
    if (actual <= 1 && isOnSubject && /\b(?:only|single|last|no)\b/i.test(text)) return true;
    if (actual <= 12 && !isDistinct && !isOnSubject) return false;
    return quantitiesIn(text).some((told) => meaningOf(told, '')(actual));
  };
  return [{ fields, terms: [String(quantity.value)], agreesWith, isToldBy }];
}

/** Amounts and counts: "my deposit was £300", or "we have 12 desks". */
export const numbers: ValueFinder = (clause, surroundings) =>
  [...quantitiesIn(clause.text), ...zerosIn(clause.text)].flatMap((quantity) =>
    statedValue(clause, quantity, surroundings),
  );
