import { memoize } from '../../transcript/memoize';
import { isIdKey } from '../../transcript/records';
import { isReply, type Message, type Run } from '../../transcript/run';
import { stem, termsOf } from '../../transcript/words';
import { openingTerms, type Clause } from './clauses';
import { holderOf, nameOf, type Field } from './fields';
import { bestNamed, isTiedElsewhere, namingScore, PRICE, termSet } from './naming';
import { figuresIn, meaningOf, quantitiesIn, zerosIn, type Quantity } from './quantities';
import type { StatedValue, ValueFinder } from './stated-value';
import { fieldsWhere, toolTextOf, type Surroundings } from './surroundings';

const STORED = /^-?([$€£¥₹]|[A-Z]{3} )?-?(\d[\d,]*(?:\.\d+)?) ?(%|[A-Za-z]+)?(?:$|[ /][^\dA-Z])/;
const NOT_A_TOTAL =
  /^%? ?(?:(?:more|extra|less|fewer|additional|(?<!% )off|too|short|to sp\w+)\b|of (?:the|them|my|our|it|those|these|that)\b|or (?!so\b)|to \d)/i;
const NOT_A_QUANTITY =
  /\b(?:number|no|ending(?: in| with)?|extra|additional|by|first|last|the(?: only)?|that|this|these|those) $/i;
/**
 * Matches text after a number which shows that it is not a list's length, as in "two lessons that
 * ran late" or "a 2-hour lesson".
 */
const NOT_OF_LIST = /^-|^ \w+ (?:with|that|which|who|too?|from|for the same)\b/i;
/** Phrases which mean that an amount is zero, each with the keys that it applies to. */
const AT_ZERO = [
  {
    phrase:
      /\b(?:(?:used|burn[et]d?|been|gone|blown) (?:up|through|(?:\w+ )?all)|maxed|r[au]n out|(?:none|nothing|no \w+) left)\b/i,
    keys: /remain|left|unused/i,
  },
  {
    phrase:
      /\b(?:paid (?:up|off|in full)|fully paid|all (?:paid|settled)|nothing (?:ow\w+|due|outstanding)|owe nothing|don['’]?t owe)\b/i,
    keys: /due$|owe|owing|outstanding|arrears|unpaid/i,
  },
];
const DEFINITE = /\b(?:the|that|my|our) (?:last |little |usual |current )?$/i;
const OWN_AMOUNT = /^ (?:that )?(?:I|we)(?:['’](?:m|re|ve)| pay| paid| owe| have)\b/i;
const OWN_ACCOUNT = /\b(?:I|we|my|our|you)\b/i;
/**
 * A phrase such as "we are five now" reports a change that the record cannot show yet, so it is not
 * compared.
 */
const NEWS = /\bwe(?:['’]re| are) (?:\w+ ){1,3}(?:now|from)\b/i;
const USING = /\b(?:used?|using|taken) (?:\w+ )?$/i;
const GROUP_OF = /\b(?:party|group|family|table) (?:of|for) $/i;
const HOW_MANY = /\bhow many (\w+)/i;
const MINOR_UNITS = /cents|pence|minor/i;

/** Larger numbers are taken to be ids or phone numbers. */
const LARGEST_QUANTITY = 1e8;

const BALANCE = termSet('balance remain left credit owe due outstanding arrears available unused');
const USED = termSet('use usage taken took spent consumed');
const OTHER_MONEY = termSet('deposit refund tax gross net');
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
const SYNONYMS = [PRICE, BALANCE, LIMIT, USED, ...MEASURES, ...RATES.map(termSet)];
const PERIODS = termSet('minute hour day week month year time');
const DAYS_IN = new Map(
  Object.entries({ hour: 1 / 24, day: 1, week: 7, month: 30, year: 360 }).map(([unit, days]) => [
    stem(unit),
    days,
  ]),
);

/**
 * A field's number without its sign, with cents converted to whole units. For a list, it is the
 * length.
 */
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
  if (
    MINOR_UNITS.test(key) ||
    /usd|gbp|eur$/i.test(key) ||
    (typeof value === 'string' && /[$€£¥₹]|\.\d\d$/.test(value))
  )
    return true;
  const name = nameOf(field);
  const last = name.at(-1) ?? '';
  if (Array.isArray(value) || (DAYS_IN.has(last) && key.endsWith('s'))) return false;
  return (
    BALANCE.has(last) ||
    PRICE.has(last) ||
    name.some((term) => OTHER_MONEY.has(term) || /^(?:price|cost|fee)$/.test(term))
  );
}

const numberFields = fieldsWhere(
  (field) => (numberIn(field) ?? Infinity) < LARGEST_QUANTITY && !isIdKey(field.key),
);

const figuresOfResult = memoize(({ text }: Message) => figuresIn(text));

/**
 * The nouns that a number counts: the words after it, or else the noun of a "how many" question in
 * the same message.
 */
function nounsOf({ text, index }: Clause, { start, end }: Quantity, run: Run): string[] {
  const rest = text.slice(end);
  if (rest.startsWith('%')) return termsOf('percent');
  if (/^ of us\b/i.test(rest) || GROUP_OF.test(text.slice(0, start))) return termsOf('people');
  if (rest === '') return termsOf(HOW_MANY.exec(run.messages[index]?.text ?? '')?.[1] ?? '');
  return openingTerms(rest.replace(/^ or so/i, ''));
}

/** The number of days in the unit of time that the terms name, or NaN if they name none. */
function daysIn(terms: readonly string[]): number {
  return terms.map((term) => DAYS_IN.get(term)).find(Boolean) ?? NaN;
}

/**
 * Converts a field's duration to the unit that the terms name. It is NaN if either has no unit of
 * time.
 */
function inUnitOfTime(field: Field, terms: readonly string[]): number {
  const days = (numberIn(field) ?? NaN) * daysIn([...nameOf(field), unitOf(field)]);
  return days / daysIn(terms);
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

function kindOf(terms: readonly string[]): ReadonlySet<string> | undefined {
  return [BALANCE, PRICE].find((group) => terms.some((term) => group.has(term)));
}

/**
 * Whether a field holds the kind of money that was spoken of. A price does not match a balance, nor
 * a balance a price.
 */
function holdsSuchMoney(field: Field, said: readonly string[]): boolean {
  const kind = kindOf(said);
  return holdsMoney(field) && (!kind || kind === (kindOf(nameOf(field)) ?? kind));
}

function namedFields(clause: Clause, quantity: Quantity, around: Surroundings): Field[] {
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

/** Whether a tool result or an earlier reply contains the number, allowing for rounding. */
function hasSource(value: number, { index }: Clause, { run, results }: Surroundings): boolean {
  const replies = run.messages.slice(results[0]?.index, index).filter(isReply);
  const margin = Math.max(0.99, value / 50);
  return [...results, ...replies]
    .flatMap(figuresOfResult)
    .some((figure) => figure === value * 100 || Math.abs(figure - value) <= margin);
}

/**
 * Numbers that a person could calculate from a field: its total over all items, and its sum,
 * difference or product with another field of the same object.
 */
function workedOutFrom(field: Field, all: readonly Field[]): number[] {
  if (Array.isArray(field.value)) return [];
  const own = numberIn(field) ?? 0;
  const { id, record } = field.owner;
  // A record that was read twice counts once in the total.
  const isItem = ({ key, owner }: Field): boolean =>
    key === field.key && (owner.record.message === record.message || owner.id !== id);
  const withOther = (other: Field): number[] => {
    const number = numberIn(other) ?? 0;
    const sharesName = nameOf(other).some((term) => nameOf(field).includes(term));
    if (sharesName || [field, other].every(holdsMoney))
      return [own + number, Math.abs(own - number)];
    return holdsMoney(field) ? [own * number] : [];
  };
  const beside = all.filter((each) => each !== field && each.owner === field.owner);
  const total = all.filter(isItem).reduce((sum, each) => sum + (numberIn(each) ?? 0), 0);
  return [total, ...beside.flatMap(withOther)];
}

/** How many times larger one number is than the other. */
function ratioTo(value: number, field: Field): number {
  const actual = numberIn(field) ?? 0;
  return actual === 0 || value === 0 ? 1 : Math.max(actual / value, value / actual);
}

/**
 * The fields to compare if the clause names none: those closest in value. This applies only to an
 * amount that the speaker calls their own, and that appears in no call or result.
 */
function nearestAmounts(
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

function statedValue(clause: Clause, quantity: Quantity, around: Surroundings): StatedValue[] {
  const { value, isMoney } = quantity;
  const lead = clause.text.slice(0, quantity.start);
  const rest = clause.text.slice(quantity.end);
  // Small numbers appear in results by chance, so only money and larger numbers are checked with
  // `hasSource`.
  const isDistinct = isMoney || value > 31;
  const isPresumed = isDistinct && value > 0 && DEFINITE.test(lead);
  if (NOT_A_TOTAL.test(rest) || !(isPresumed || clause.affirms(quantity.start))) return [];
  if (!isMoney && !isPresumed && (NOT_A_QUANTITY.test(lead) || NEWS.test(clause.text))) return [];
  // A field that differs by a factor of 200 or more is probably in another unit, so it is skipped.
  const named = namedFields(clause, quantity, around).filter(
    (field) => ratioTo(value, field) < 200,
  );
  const fields = named.length > 0 ? named : nearestAmounts(clause, quantity, around);
  const [best] = fields;
  if (!best || isTiedElsewhere(clause.text, best, around.run)) return [];
  if (isDistinct && value > 0 && hasSource(value, clause, around)) return [];
  const isWorkedOut = (figure: number): boolean => Math.abs(figure - value) <= value / 100;
  if (value > 0 && workedOutFrom(best, numberFields(around)).some(isWorkedOut)) return [];
  const nouns = nounsOf(clause, quantity, around.run);

  const isMeant = meaningOf(quantity, /^(?: or so|-?ish)/i.test(rest) ? 'about ' : lead);
  const agreesWith = (field: Field): boolean => {
    const actual = numberIn(field) ?? NaN;
    // A count below the list's length is not false, unless the speaker said "only" or "just".
    const isPart =
      Array.isArray(field.value) &&
      quantity.value > 0 &&
      actual > quantity.value &&
      !/only|just/i.test(lead);
    const scaled =
      holdsMoney(field) && quantity.value > 0 ? [actual / 100, actual * 12, actual / 12] : [];
    const converted = inUnitOfTime(field, nouns);
    return isPart || isMeant(actual) || isMeant(converted) || scaled.some(meaningOf(quantity, ''));
  };
  const isToldBy: StatedValue['isToldBy'] = ({ text, terms }, field) => {
    const actual = numberIn(field) ?? NaN;
    const subject = [...nameOf(field), ...nouns];
    const isOnSubject = subject.some((term) => terms.includes(term));
    if (actual <= 1 && isOnSubject && /\b(?:only|single|last|no)\b/i.test(text)) return true;
    if (actual <= 12 && !isDistinct && !isOnSubject) return false;
    const isConverted = (told: Quantity): boolean =>
      told.isMoney
        ? [3, 12].some((months) => meaningOf(told, '')(actual / months))
        : meaningOf(told, '')(inUnitOfTime(field, openingTerms(text.slice(told.end))));
    return quantitiesIn(text).some((told) => meaningOf(told, '')(actual) || isConverted(told));
  };
  return [{ fields, terms: [String(quantity.value)], agreesWith, isToldBy }];
}

/** Reads a phrase such as "I have used them all up" as a claim that a field is zero. */
function impliedZeros(clause: Clause, around: Surroundings): StatedValue[] {
  return AT_ZERO.flatMap(({ phrase, keys }): StatedValue[] => {
    const match = phrase.exec(clause.text);
    if (!match || !clause.affirms(match.index)) return [];
    const fields = numberFields(around).filter(({ key }) => keys.test(key));
    return [
      {
        fields: bestNamed(fields, (field) => 1 + namingScore(field, clause.terms, [], SYNONYMS)),
        terms: [],
        agreesWith: (field) => numberIn(field) === 0,
        isToldBy: ({ text }, field) =>
          quantitiesIn(text).some(({ value }) => value === numberIn(field)),
      },
    ];
  });
}

/** Finds stated amounts and counts, as in "my deposit was £300" or "we have 12 desks". */
export const numbers: ValueFinder = (clause, surroundings) =>
  [...quantitiesIn(clause.text), ...zerosIn(clause.text)]
    .flatMap((quantity) => statedValue(clause, quantity, surroundings))
    .concat(impliedZeros(clause, surroundings));
