import { memoize, memoizeByWord } from '../../transcript/memoize';
import type { Policy } from '../../transcript/policy';
import { isIdKey, type ToolRecord } from '../../transcript/records';
import type { Sentence } from '../../transcript/sentences';
import { sharesRelated, termsOf, tokensOf, wordSet } from '../../transcript/words';
import { assertions } from './assertions';
import type { ClaimContext, ClaimReader, Contradiction } from './belief';
import { describeLeaf, spoken, termsOfKey } from './fields';

// The phrase is looked ahead to, so that a claim inside another's phrase is found too.
const STATING =
  /\b(?:(?:I|we|you|it|they|that|this|these)(?:['’](?:m|re|s)| am| are| is| was| were)|(?:is|was|are|were)(?<=\b(?:my|our|your|the|this|that) (?:[\w-]+ ){1,3}\w+)|(?:I|we|you)(?:['’]ve)? (?:have|hold|booked|bought|flew|paid for)|(?:as|being) an?|my|our|your) (?=((?:[\w-]+ ?){1,7}))/gi;
const PADDING = wordSet(`a an the also actually already currently definitely still indeed in on
  valued loyal proud longtime long time booked flying travelling traveling listed as current`);
const RANK_NOUNS = termsOf('class tier level status plan fare');
const RANKS = wordSet('bronze silver gold platinum diamond premium elite vip');
const RANK_KEY = /member|tier|level|plan/i;
const UNLISTED_KEY = /name|city|state|country|address|email|reason|description|^status$/i;

const isListedKey = memoizeByWord((key) => !isIdKey(key) && !UNLISTED_KEY.test(key));
const firstWordOf = memoizeByWord((phrase) => phrase.split(' ')[0] ?? '');

function isEnumerated(value: string): boolean {
  return /^[A-Za-z][a-z]+(?:[ _-][A-Za-z]+){0,2}$/.test(value) && !/^(?:yes|no)$/i.test(value);
}

/** A field that holds one of a few named values. */
interface Field {
  key: string;
  actual: string;
  /** What it holds in any of the records. */
  seen: ReadonlySet<string>;
}

function valuesOf(key: string, records: readonly ToolRecord[]): Set<string> {
  const values = records.map(({ value }) => value[key]);
  return new Set(values.filter((value) => typeof value === 'string').map(spoken));
}

/** Each field once for each value that it has. */
const fieldsIn = memoize((records: readonly ToolRecord[]): Field[] => {
  const fields: Field[] = [];
  const seenByKey = new Map<string, ReadonlySet<string>>();
  for (const record of records) {
    for (const key in record.value) {
      const value = record.value[key];
      if (typeof value !== 'string' || !isListedKey(key) || !isEnumerated(value)) continue;
      const actual = spoken(value);
      if (fields.some((field) => field.key === key && field.actual === actual)) continue;
      const seen = seenByKey.get(key) ?? valuesOf(key, records);
      seenByKey.set(key, seen);
      fields.push({ key, actual, seen });
    }
  }
  return fields;
});

const firstWordsIn = memoize((records: readonly ToolRecord[]): Set<string> => {
  const firstWords = new Set<string>();
  for (const { seen } of fieldsIn(records)) {
    for (const value of seen) firstWords.add(firstWordOf(value));
  }
  return firstWords;
});

/** A quick test, which most phrases fail. */
function mayOpenValue(word: string, { records, policy }: ClaimContext): boolean {
  return firstWordsIn(records).has(word) || policy.opensPhrase(word) || RANKS.has(word);
}

/** The longest value of the field that the words open with, if they open with one. */
function claimedValue(
  openings: readonly string[],
  { key, actual, seen }: Field,
  policy: Policy,
): string | undefined {
  const alternatives = policy.alternativesTo(actual);
  return openings.findLast(
    (value) =>
      seen.has(value) || alternatives.has(value) || (RANKS.has(value) && RANK_KEY.test(key)),
  );
}

/** The first word, the first two, and so on. */
function openingsOf(words: readonly string[]): string[] {
  const openings: string[] = [];
  for (const word of words) {
    const previous = openings.at(-1);
    openings.push(previous === undefined ? word : `${previous} ${word}`);
  }
  return openings;
}

function hasPhrase(text: string, phrase: string): boolean {
  return ` ${tokensOf(text).join(' ')} `.includes(` ${phrase} `);
}

function check(
  sentence: Sentence,
  match: RegExpExecArray,
  context: ClaimContext,
): Contradiction | undefined {
  const phrase = match[1] ?? '';
  const tokens = tokensOf(phrase);
  const words = tokens.slice(tokens.findIndex((token) => !PADDING.has(token)));
  if (!mayOpenValue(words[0] ?? '', context)) return undefined;
  const openings = openingsOf(words);

  for (const field of fieldsIn(context.records)) {
    const { key } = field;
    const claimed = claimedValue(openings, field, context.policy);
    if (claimed === undefined) continue;

    // "My business trip" names no cabin: a bare possessive needs the field's noun after the value.
    const noun = words[claimed.split(' ').length] ?? '';
    const namesField = sharesRelated(termsOf(noun), [...termsOfKey(key), ...RANK_NOUNS]);
    if (!namesField && /^(?:my|our|your|as|being)\b/i.test(match[0])) continue;

    const records = context.inScope((record) => typeof record.value[key] === 'string');
    const [record] = records;
    const actuals = records.map((each) => spoken(each.value[key] as string));
    if (!record || actuals.some((actual) => hasPhrase(actual, claimed))) continue;

    const lastWord = namesField ? noun : (claimed.split(' ').at(-1) ?? '');
    const length = match[0].length + phrase.toLowerCase().indexOf(lastWord) + lastWord.length;
    return {
      claim: { start: match.index, end: Math.min(match.index + length, sentence.text.length) },
      record,
      field: [key],
      truth: describeLeaf({ path: [key], value: record.value[key] as string }),
      subject: termsOf(claimed),
      isToldBy: ({ text }) =>
        actuals.some((actual) => hasPhrase(text, actual)) && !hasPhrase(text, `or ${claimed}`),
    };
  }
  return undefined;
}

/** "I'm on the family plan", against `plan: basic`. */
export const namedValues: ClaimReader = (sentence, context) =>
  assertions(sentence, STATING)
    .map((match) => check(sentence, match, context))
    .filter((contradiction) => contradiction !== undefined);
