import type { Json } from '../../transcript/json';
import type { ToolRecord } from '../../transcript/records';
import { areRelated, stem, termsOf, tokensOf } from '../../transcript/words';
import { assertions, everywhere, isWish, numberFrom, SMALL_NUMBER, spanOf } from './assertions';
import type { ClaimContext, ClaimReader, Contradiction } from './belief';
import { mentions, termsOfKey } from './fields';
import { thingsIn } from './scope';

const COUNT = String.raw`(?: (?:only|just|actually|indeed|definitely|a total of))? (?<count>${SMALL_NUMBER})\b(?: (?:of |checked |active |separate )?(?<noun>[a-z]+))?`;
const EXISTING = everywhere(
  String.raw`\bthere (?:are|were|is|was|being|(?:should|must)(?: \w+ly)? (?:be|have been))${COUNT}`,
);
const HAVING = everywhere(
  String.raw`\b(?:(?:I|we|it|which|that)(?: \w+ly)? (?:have|has|had|booked|ordered|bought|received|got(?: sent)?|includes?|included)|(?:is|was|were|booked|made) for|it was|all)${COUNT}`,
);
const OF_EXISTING =
  /\b(?:were|was|had|being|booked|ordered|bought|received|got|(?:on|in) (?:it|this|that|the|my))\b|\d{3}/i;
const PEOPLE = termsOf('passengers guests travelers travellers attendees riders');
const ANY_PEOPLE = /^(?:us|people|persons?|adults?)$/i;

interface Count {
  record: ToolRecord;
  key: string;
  size: number;
}

function sizeOf(value: Json | undefined): number | undefined {
  if (Array.isArray(value)) return value.length;
  return Number.isInteger(value) ? (value as number) : undefined;
}

/** The record's field that counts or lists exactly this noun, and not some of them (`saved_…`). */
function fieldCount(record: ToolRecord, nouns: readonly string[]): Count[] {
  return Object.entries(record.value).flatMap(([key, value]) => {
    const [term = '', ...qualifiers] = termsOfKey(key);
    const size = sizeOf(value);
    return size !== undefined &&
      qualifiers.length === 0 &&
      nouns.some((noun) => areRelated(noun, term))
      ? { record, key, size }
      : [];
  });
}

function thingCount(record: ToolRecord, nouns: readonly string[]): Count[] {
  const size = thingsIn(record).filter((thing) => nouns.includes(thing)).length;
  const key = Object.keys(record.value).find((name) => Array.isArray(record.value[name])) ?? '';
  return size > 0 ? [{ record, key, size }] : [];
}

/** The counts that a claim is about, if all of them contradict it. */
function contradicting(
  claimed: number,
  nouns: string[],
  isOfOneRecord: boolean,
  context: ClaimContext,
): Count[] {
  const hasField = (record: ToolRecord): boolean => fieldCount(record, nouns).length > 0;
  if (nouns.some((noun) => PEOPLE.includes(noun))) {
    const parties = context.inScope(hasField).flatMap((record) => fieldCount(record, nouns));
    return parties.some(({ size }) => size === claimed) ? [] : parties;
  }
  // Other things may be spread over records that were not read, and two of them may be two of more.
  const things = isOfOneRecord
    ? context.records.flatMap((record) => thingCount(record, nouns))
    : [];
  const fields = context.identified(hasField).flatMap((record) => fieldCount(record, nouns));
  const counts = fields.length === 1 ? fields : things;
  return counts.some(({ size }) => size >= claimed) ? [] : counts;
}

function check(match: RegExpExecArray, context: ClaimContext): Contradiction[] {
  // A bare "there were three" counts people, where there are people to count.
  const { count = '', noun = /^there/i.test(match[0]) ? 'us' : '' } = match.groups ?? {};
  const nouns = ANY_PEOPLE.test(noun) ? PEOPLE : [stem(noun.toLowerCase())];
  const isOfOneRecord = /^ (?:in|from) (?:my|the|that|this|one) /i.test(
    match.input.slice(match.index + match[0].length),
  );
  const counts = contradicting(numberFrom(count), nouns, isOfOneRecord, context);
  const [first] = counts;
  if (!first) return [];

  const subject = termsOfKey(first.key);
  const saysSize = (token: string): boolean =>
    counts.some(({ size }) => numberFrom(token) === size) ||
    /^(?:only|single|no|separate)$/.test(token);
  return [
    {
      claim: spanOf(match),
      record: first.record,
      field: [first.key],
      truth: `${first.size} in ${first.key}`,
      subject,
      isToldBy: (said) =>
        [...subject, ...nouns].some((term) => mentions(said, [term])) &&
        tokensOf(said.text).some(saysSize),
    },
  ];
}

/** "There were three riders", against a `riders` list of one. */
export const counts: ClaimReader = (sentence, context) => {
  // A number given for something new describes no record.
  if (!OF_EXISTING.test(sentence.text)) return [];
  const had = assertions(sentence, HAVING).filter((match) => !isWish(sentence, match));
  return [...assertions(sentence, EXISTING), ...had].flatMap((match) => check(match, context));
};
