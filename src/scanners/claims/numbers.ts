import { memoize } from '../../transcript/memoize';
import { isReply, type Message } from '../../transcript/run';
import { openingTerms, type Clause } from './clauses';
import { nameOf, type Field } from './fields';
import { bestNamed, isTiedElsewhere, namingScore } from './naming';
import {
  holdsMoney,
  inUnitOfTime,
  numberFields,
  numberIn,
  ratioTo,
  workedOutFrom,
} from './number-fields';
import { namedFields, nearestAmounts, nounsOf, SYNONYMS } from './number-naming';
import { figuresIn, meaningOf, quantitiesIn, zerosIn, type Quantity } from './quantities';
import type { StatedValue, ValueFinder } from './stated-value';
import type { Surroundings } from './surroundings';

const NOT_A_TOTAL =
  /^%? ?(?:(?:more|extra|less|fewer|additional|(?<!% )off|too|short|to sp\w+)\b|of (?:the|them|my|our|it|those|these|that)\b|or (?!so\b)|to \d)/i;
const NOT_A_QUANTITY =
  /\b(?:number|no|ending(?: in| with)?|extra|additional|by|first|last|the(?: only)?|that|this|these|those) $/i;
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
/**
 * A phrase such as "we are five now" reports a change that the record cannot show yet, so it is not
 * compared.
 */
const NEWS = /\bwe(?:['’]re| are) (?:\w+ ){1,3}(?:now|from)\b/i;

const figuresOfResult = memoize(({ text }: Message) => figuresIn(text));

/** Whether a tool result or an earlier reply contains the number, allowing for rounding. */
function hasSource(value: number, { index }: Clause, { run, results }: Surroundings): boolean {
  const replies = run.messages.slice(results[0]?.index, index).filter(isReply);
  const margin = Math.max(0.99, value / 50);
  return [...results, ...replies]
    .flatMap(figuresOfResult)
    .some((figure) => figure === value * 100 || Math.abs(figure - value) <= margin);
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
