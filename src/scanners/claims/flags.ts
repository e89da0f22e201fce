import type { Json } from '../../transcript/json';
import { memoize, memoizeByWord } from '../../transcript/memoize';
import type { ToolRecord } from '../../transcript/records';
import type { Sentence } from '../../transcript/sentences';
import { hintOf, sharesRelated, termsOf } from '../../transcript/words';
import { assertions, clauseBefore, denies, everywhere, isWish, spanOf } from './assertions';
import type { ClaimContext, ClaimReader, Contradiction } from './belief';
import { describeLeaf, mentions, termsOfKey } from './fields';

const NOUN_PHRASE = String.raw`(?<thing>[\w-]+(?: (?!(?:for|on|and|so|to|but|with|is|isn|was|when)\b)[\w-]+){0,2})`;
const HAVING = everywhere(
  String.raw`\b(?:I|we|you)(?:['’](?:ve|d))?(?: (?:actually|also|already|definitely|do|did|had|have|not|never|\w+n['’]t)){0,3} (?:have|had|got|bought|buy|purchased?|added|paid for|took out|opted for) ${NOUN_PHRASE}`,
);
const PRESUMING = everywhere(
  String.raw`(?:\b(?:(?:booked|covered|came) (?:with|by)|my|our)|^No) ${NOUN_PHRASE}`,
);
const ATTACHED = /\bthe (?<thing>[\w-]+(?: [\w-]+)?) (?:for|on) my\b/gi;
const SWITCHED =
  /\b(?<thing>[\w-]{1,64}(?: [\w-]{1,64})?) is (?:already |not |currently )*(?:turned |switched )?(?<state>on|off|enabled|disabled|active|included)\b/gi;

function asFlag(value: Json | undefined): boolean | undefined {
  if (typeof value === 'boolean') return value;
  if (typeof value !== 'string' || !/^(?:yes|no|true|false)$/i.test(value)) return undefined;
  return /^[yt]/i.test(value);
}

const flagKeysIn = memoize((records: readonly ToolRecord[]): string[] => {
  const keys = new Set<string>();
  for (const { value } of records) {
    for (const key in value) if (asFlag(value[key]) !== undefined) keys.add(key);
  }
  return [...keys];
});

const hintOfKey = memoizeByWord((key) => hintOf(termsOfKey(key)));

function isOff(text: string): boolean {
  return denies(text) || /\b(?:off|disabled|lacks?)\b/i.test(text);
}

function check(sentence: Sentence, match: RegExpExecArray, context: ClaimContext): Contradiction[] {
  const thing = termsOf(match.groups?.thing ?? '');
  const key = flagKeysIn(context.records).find((name) => sharesRelated(termsOfKey(name), thing));
  if (key === undefined) return [];

  const claimed = !isOff(match[0]);
  if (claimed && denies(clauseBefore(sentence.text, match.index))) return [];
  const records = context.inScope((record) => asFlag(record.value[key]) !== undefined);
  // "No cover" speaks of every record in scope, and "I have cover" of at least one.
  const differing = records.filter((record) => asFlag(record.value[key]) !== claimed);
  const [record] = differing;
  if (!record || (claimed && differing.length < records.length)) return [];

  const subject = termsOfKey(key);
  return [
    {
      claim: spanOf(match),
      record,
      field: [key],
      truth: describeLeaf({ path: [key], value: record.value[key] as string | boolean }),
      subject,
      isToldBy: (said) => mentions(said, subject) && isOff(said.text) === claimed,
    },
  ];
}

function mayNameFlag({ text }: Sentence, { records }: ClaimContext): boolean {
  return flagKeysIn(records).some((key) => hintOfKey(key).test(text));
}

/** "I bought damage cover", against `damage_cover: false`. */
export const flags: ClaimReader = (sentence, context) => {
  if (!mayNameFlag(sentence, context)) return [];
  const stated = assertions(sentence, HAVING, ATTACHED, SWITCHED);
  const presumed = assertions(sentence, PRESUMING);
  return [...stated.filter((match) => !isWish(sentence, match)), ...presumed].flatMap((match) =>
    check(sentence, match, context),
  );
};
