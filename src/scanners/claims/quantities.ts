import type { Span } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';

const UNITS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const TEENS = 'thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const WORD_VALUES = new Map([
  ...UNITS.map((word, value) => [word, value] as const),
  ...TENS.map((word, position) => [word, 20 + 10 * position] as const),
  ...TEENS.map((word, position) => [word, 13 + position] as const),
  ['both', 2],
  ['a', 1],
]);
const WORD = [...UNITS, ...TEENS, ...TENS, "both|a(?= (?:day|week|month|year)['’]s)"].join('|');
const NUMBER = new RegExp(
  String.raw`(?<![\w#/:.-])(?<sign>[$€£¥₹] ?)?(?<figure>\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,4})?(?![\d/:]|-\d|st\b|nd\b|rd\b|th\b| ?[ap]m\b)|(?:${WORD})(?:[ -](?:${UNITS.join('|')}))?\b)(?<scale> ?k\b| (?:hundred|thousand|grand)\b)?(?<currency> ?(?:dollars?|bucks|pounds|quid|euros?|usd|eur|gbp)\b)?`,
  'gi',
);
const NOTHING =
  /\b(?:no(?= \w)|nothing|(?=any)(?<=n['’]t (?:\w+ ){0,2})any(?:thing)?|(?=free)(?<!(?:I|we)(?:['’]m|['’]re| am| are) |feel |-)free)\b/gi;
const FIGURE = /(?<![\w#]|\w-|\d:)\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,4})?(?!\d|[-:]\d)/g;
const ROUGHLY = /(?:\b(?:about|around|roughly|like|nearly|almost|approx\w*|maybe|some) |~)$/i;
const AT_LEAST = /\b(?:over|more than|at least|above) $/i;
const AT_MOST = /\b(?:under|less than|fewer than|at most|up to|below|within) $/i;

export interface Quantity extends Span {
  value: number;
  isMoney: boolean;
}

export function quantitiesIn(text: string): Quantity[] {
  return matchesOf(text, NUMBER).map(({ 0: whole, index, groups = {} }) => {
    const { sign, figure = '', scale, currency } = groups;
    const parts = figure.toLowerCase().replaceAll(',', '').split(/[ -]/);
    const base = parts.reduce((sum, part) => sum + (WORD_VALUES.get(part) ?? Number(part)), 0);
    const factor = scale && /hundred/i.test(scale) ? 100 : 1000;
    const value = scale ? base * factor : base;
    return { start: index, end: index + whole.length, value, isMoney: Boolean(sign ?? currency) };
  });
}

/** Finds words that mean zero, such as "free" and "no". */
export function zerosIn(text: string): Quantity[] {
  return matchesOf(text, NOTHING).map(({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
    value: 0,
    isMoney: true,
  }));
}

export function figuresIn(text: string): number[] {
  return matchesOf(text, FIGURE).map(([figure]) => Number(figure.replaceAll(',', '')));
}

/**
 * Builds a test for whether an actual number fits a spoken one, allowing for rounding and for
 * bounds such as "at least".
 */
export function meaningOf({ value, isMoney }: Quantity, lead: string): (actual: number) => boolean {
  if (AT_LEAST.test(lead)) return (actual) => actual >= value;
  if (AT_MOST.test(lead)) return (actual) => actual <= value;
  const rounding = value >= 20 && value % 5 === 0 ? 0.06 : 0;
  const margin = Math.max(value * (ROUGHLY.test(lead) ? 0.2 : rounding), isMoney ? 0.99 : 0.5);
  return (actual) => Math.abs(actual - value) <= margin;
}
