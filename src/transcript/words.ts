import { stemmer } from 'stemmer';
import { memoizeByWord } from './memoize';
import { identifierWords } from './text';

// A word of millions of letters would overflow the matcher's stack, so it is cut into pieces.
const TOKEN =
  /[$€£]?\d+(?:[,.]\d+)*(?![\p{L}\p{N}_])|[\p{L}\p{N}_]{1,10000}(?:['’]\p{L}{1,10000})?/gu;

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export const STOP_WORDS =
  wordSet(`a about after again all also am an and any are as at be because been
  before being both but by can could did do does each for from further get had has have help her
  here him his how i i'd i'll i'm i've if in into is it it's its just know let like may me more my
  no not now of on once one only or other our out please she should so some such than thank thanks
  that that's the their them then there these they this those to too up us very was we were what
  when where which while who will with would yes you you'd you'll you're you've your`);

/** Converts text to lower case, with straight apostrophes. */
export function plainly(text: string): string {
  const lowerCase = text.toLowerCase();
  return lowerCase.includes('’') ? lowerCase.replaceAll('’', "'") : lowerCase;
}

/** Lower-case words, numbers, amounts and identifiers, in order. */
export function tokensOf(text: string): string[] {
  return plainly(text).match(TOKEN) ?? [];
}

export function isStopWord(token: string): boolean {
  return STOP_WORDS.has(token);
}

/** Whether a token is a number, an amount or an identifier, rather than a word. */
export function isValue(token: string): boolean {
  return /\d/.test(token);
}

/**
 * Longer tokens are not stemmed, because they are not English words and the stemmer is slow on
 * them.
 */
const LONGEST_WORD = 40;

const stemOfWord = memoizeByWord((word) =>
  word.length > LONGEST_WORD ? word : stemmer(word.replace(/'s$/, '')),
);

/** A comma before one or two final digits cannot separate thousands. */
const DECIMAL_COMMA = /^(?:\d+|\d{1,3}(?:\.\d{3})+),\d\d?$/;

/**
 * Reduces a word to its stem, and a number to one spelling: `$1,200.50` and `1.200,50` both become
 * `1200.5`.
 */
export function stem(token: string): string {
  if (!isValue(token)) return stemOfWord(token);
  const figure = token.replace(/^[$€£]/, '');
  const number = DECIMAL_COMMA.test(figure)
    ? figure.replaceAll('.', '').replace(',', '.')
    : figure.replaceAll(',', '');
  return /^\d+\.\d+$/.test(number) ? String(Number(number)) : number;
}

const termOfToken = memoizeByWord((token) => !isStopWord(token) && stem(token));

/** The stems of the tokens that carry meaning. */
export function termsOf(text: string): string[] {
  return termsAmong(tokensOf(text));
}

export function termsAmong(tokens: readonly string[]): string[] {
  const terms: string[] = [];
  for (const token of tokens) {
    const term = termOfToken(token);
    if (term !== false) terms.push(term);
  }
  return terms;
}

/** The terms of a name such as `cancel_hire`. */
export const termsOfName = memoizeByWord((name): readonly string[] =>
  termsOf(identifierWords(name).join(' ')),
);

/** Whether one stem extends the other, as `membership` does `member`. */
function areRelated(a: string, b: string): boolean {
  return Math.min(a.length, b.length) >= 3 ? a.startsWith(b) || b.startsWith(a) : a === b;
}

export function sharesRelated(a: readonly string[], b: readonly string[]): boolean {
  return a.some((term) => b.some((other) => areRelated(term, other)));
}

export function countKnown(terms: readonly string[], known: ReadonlySet<string>): number {
  let count = 0;
  for (const term of terms) if (known.has(term)) count++;
  return count;
}

/** The share of `terms` that are in `known`, or 1 if `terms` is empty. */
export function shareKnown(terms: readonly string[], known: ReadonlySet<string>): number {
  if (terms.length === 0) return 1;
  return countKnown(terms, known) / terms.length;
}
