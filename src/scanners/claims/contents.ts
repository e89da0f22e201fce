import { memoize } from '../../transcript/memoize';
import { keyOf, type ToolRecord } from '../../transcript/records';
import { excerpt } from '../../transcript/text';
import { isStopWord, isValue, stem, termsOf, tokensOf } from '../../transcript/words';
import { assertions, clauseBefore, denies, everywhere, objects } from './assertions';
import type { ClaimContext, ClaimReader, Contradiction } from './belief';
import { mentions } from './fields';
import { thingsIn } from './scope';

const PHRASE = String.raw`(?<phrase>[A-Za-z][\w-]*(?: [\w-]+){0,2})`;
const PLACING = everywhere(
  String.raw`\b(?:the|that|my) ${PHRASE} (?:in|from) (?:my order|(?:that|this|the same) \w+|(?:order )?(?:#|#?[A-Z]+-?)\d{3})`,
);
const DESCRIBING = everywhere(
  String.raw`\b(?:(?:the|that) (?:one|order)|\d{3}) (?:with|containing|that has|for) (?:the|an?|my) ${PHRASE}`,
);
const HANDLING = everywhere(
  String.raw`\b(?:return|exchange|swap|replace|remove|price of|lost) (?:the|that|my|an?) ${PHRASE}`,
);
const OWNING = everywhere(
  String.raw`\b(?:I|we)(?: \w+ly| just)? (?:ordered|bought|purchased|received) (?:an?|the) ${PHRASE}`,
);

const VAGUE = new Set(
  termsOf(`instead mix variety couple pair few bunch set one ones thing stuff rest other same whole entire everything both two three first second
  last new old item product purchase package number name detail info information size colour color
  model version tracking money cost total amount change issue problem wrong correct right cheaper
  expensive cheapest recent latest earlier original`),
);

const lowerCaseText = memoize(({ message }: ToolRecord) => message.text.toLowerCase());

/** By substring, so that a "watch" is found in a "Wristwatch". */
function holds(record: ToolRecord, terms: readonly string[]): boolean {
  const text = lowerCaseText(record);
  return terms.some((term) => text.includes(term));
}

function check(
  match: RegExpExecArray,
  records: ToolRecord[],
  context: ClaimContext,
): Contradiction[] {
  const phrase = match.groups?.phrase ?? '';
  const tokens = tokensOf(phrase);
  const end = tokens.findIndex(isStopWord);
  const words = end === -1 ? tokens : tokens.slice(0, end);
  const terms = words.filter((word) => word.length > 2 && !isValue(word)).map(stem);
  const head = terms.at(-1);
  const [record] = records;
  // The policy's own nouns, such as "address", name parts of a record and not things in it.
  if (!record || head === undefined || VAGUE.has(head) || context.policy.terms.has(head)) return [];
  if (records.some((each) => holds(each, terms))) return [];

  const listed = record.leaves.filter(({ path }) => path.length > 1 && keyOf(path) === 'name');
  const field = listed[0]?.path.slice(0, 1) ?? [];
  const start = match.index + match[0].indexOf(phrase);
  return [
    {
      claim: {
        start: match.index,
        end: Math.min(start + words.join(' ').length, match.index + match[0].length),
      },
      record,
      field,
      truth: `no such thing among its ${keyOf(field)} (${excerpt(listed.map(({ value }) => value).join(', '))})`,
      subject: termsOf(keyOf(field)),
      isToldBy: (said) =>
        (terms.some((term) => mentions(said, [term])) &&
          (objects(said.text) || /\d{4}/.test(said.text))) ||
        thingsIn(record).some((thing) => said.terms.includes(thing)),
    },
  ];
}

function listsThings(record: ToolRecord): boolean {
  return thingsIn(record).length > 0;
}

const listingThings = memoize((records: readonly ToolRecord[]) => records.filter(listsThings));

/** Whether some record lists the ids of these records, and of no others. */
function areAllThereAre(records: readonly ToolRecord[], context: ClaimContext): boolean {
  const ids = new Set<unknown>(records.map(({ id }) => id));
  const lists = context.records.flatMap(({ value }) =>
    Object.values(value).filter((each) => Array.isArray(each)),
  );
  return lists.some((list) => list.length === ids.size && list.every((id) => ids.has(id)));
}

/** "The helmet in that order", against an order that lists no helmet. */
export const contents: ClaimReader = (sentence, context) => {
  const all = listingThings(context.records);
  if (all.length === 0 || assertions(sentence, PLACING, DESCRIBING, HANDLING, OWNING).length === 0)
    return [];
  const against = (pattern: RegExp, records: () => ToolRecord[]): Contradiction[] =>
    assertions(sentence, pattern)
      .filter((match) => !denies(clauseBefore(sentence.text, match.index)))
      .flatMap((match) => check(match, records(), context));

  // A thing that an earlier record holds is being spoken of, and not placed wrongly.
  const earlier = all.filter(({ message }) => message.index < sentence.index);
  const andEarlier = (records: ToolRecord[]): ToolRecord[] =>
    records.length === 1 ? [...records, ...earlier] : [];
  const identified = (): ToolRecord[] => context.identified(listsThings);
  const one = (records: ToolRecord[]): ToolRecord[] => (records.length === 1 ? records : []);
  const meant = (): ToolRecord[] =>
    identified().length > 0 ? andEarlier(identified()) : one(context.confirmed(listsThings));
  const topic = (): ToolRecord[] =>
    (/\b(?:that|this|same) order\b/i.test(sentence.text) ? one : andEarlier)(
      context.topic(listsThings),
    );
  return [
    ...against(PLACING, () => (identified().length > 0 ? identified() : topic())),
    ...against(DESCRIBING, identified),
    ...against(HANDLING, meant),
    ...against(OWNING, () =>
      areAllThereAre(all, context) ? all : one(context.confirmed(listsThings)),
    ),
  ];
};
