import { groupBy } from '../../transcript/group-by';
import { memoize } from '../../transcript/memoize';
import type { Message } from '../../transcript/run';
import type { Span } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';
import { stem } from '../../transcript/words';
import { denies, type Clause } from './clauses';
import { fieldsIn, nameOf, type Field } from './fields';
import type { StatedValue, ValueFinder } from './stated-value';

const YES = /^(?:yes|true|on|enabled|included)$/i;
const NO = /^(?:no|false|off|disabled|none|not[ _](?:included|enabled))$/i;
/** These tell how the request went, and nothing about the user. */
const ABOUT_REQUEST =
  /^(?:ok|success|found|error|available|valid|match\w*|(?:is_?)?(?:default|primary))$/i;
const HAVING =
  /(?:\b(?:have|has|had|got|bought|buy|purchased?|added|paid for|took(?: out)?|chose|opted (?:for|into)|includes?|(?:comes?|came|booked|sent(?: it)?) with|covered by|requires?|needs|(?:set|signed) up(?: for)?|enabled|(?:turned|switched) o(?:n|ff)|disabled|am|is|are|was|were|been)|['’](?:m|s|re|ve)) (?:(?!to |about |for |question|problem|issue)[\w'’-]+ ){0,2}(?:non-?|un)?$/i;
const STATE_AFTER =
  /^(?: \w+)?(?:['’]s| is| are| was| has been| isn['’]t| wasn['’]t)?(?: (?:already|not|still|all|currently|definitely|turned|switched))* (?:off|disabled|expired|lapsed|enabled|active|included|required|set up|on(?! (?:my|the|this|that|it|file)\b))\b/i;
const PRESUMING = /(?:\b(?:my|our)|^no) (?:\w+ )?$/i;
const SETTING_UP = /\b(?:turn|switch|enabl|activat|add|set|start|get|buy|put|renew|restor)/i;
/** People have an address whether or not messages are sent to it. */
const CHANNEL = /mail|sms|phone|text|post|push/i;
const OFF =
  /\b(?:off|disabled|lacks?|inactive|out of|expired|lapsed)\b|\bnon-?\w|\bun\w+(?:ed|able|paid)\b/i;
const ADJECTIVE_KEY = /^(?:is_?)?(?!enabled|included|required)[A-Za-z][a-z]+(able|ed)$/;
const WORD = /\p{L}+/gu;

function flagIn({ value }: Field): boolean | undefined {
  if (typeof value !== 'string') return typeof value === 'boolean' ? value : undefined;
  if (YES.test(value)) return true;
  return NO.test(value) ? false : undefined;
}

const flagFieldsIn = memoize((result: Message) =>
  fieldsIn(result).filter((field) => flagIn(field) !== undefined && !ABOUT_REQUEST.test(field.key)),
);

/** Where a clause names a flag. `refundable` and `locked` are not named by "refund" and "lock". */
function spanOfName({ text }: Clause, field: Field): Span | undefined {
  const name = nameOf(field);
  const words = matchesOf(text, WORD).filter(([word]) => name.includes(stem(word.toLowerCase())));
  const [first] = words;
  const last = words.slice(0, name.length).at(-1);
  if (!first || !last) return undefined;
  const ending = ADJECTIVE_KEY.exec(field.key)?.[1];
  if (ending !== undefined && !new RegExp(`(?:${ending}|ance)$`, 'i').test(first[0]))
    return undefined;
  return { start: first.index, end: last.index + last[0].length };
}

/** "Expired" turns a warranty off, and a flag named `expired` on. */
function isOff(text: string, { key }: Field): boolean {
  const word = OFF.exec(text)?.[0].toLowerCase();
  return denies(text) !== (word !== undefined && !key.toLowerCase().includes(word));
}

function statedFlag(clause: Clause, fields: Field[]): StatedValue[] {
  const [field] = fields;
  const span = field && spanOfName(clause, field);
  if (!field || !span) return [];
  const lead = clause.text.slice(0, span.start);
  const state = STATE_AFTER.exec(clause.text.slice(span.end))?.[0] ?? '';
  const end = span.end + state.length;
  const hasOwnVerb = /\b(?:is|are|was|were)\b|['’]s |^\w+ed /i.test(
    clause.text.slice(span.start, span.end),
  );
  const isStated = (state !== '' || hasOwnVerb || HAVING.test(lead)) && clause.statesUpTo(end);
  const isOwned =
    PRESUMING.test(lead) ||
    (/\bthe $/i.test(lead) && /^ (?:for|on) my\b/i.test(clause.text.slice(span.end)));
  const isPresumed = isOwned && !SETTING_UP.test(clause.text) && !CHANNEL.test(field.key);
  if (!isStated && !isPresumed) return [];
  // "No need to add it" turns an offer down, and says nothing of the record.
  if (/\b(?:need|thanks?|for me)\b/i.test(clause.text) && denies(lead)) return [];

  const said = isStated ? clause.text.slice(0, end) : (PRESUMING.exec(lead)?.[0] ?? '');
  const claimed = !isOff(said, field);
  const name = nameOf(field);
  return [
    {
      fields,
      terms: [],
      agreesWith: (each) => flagIn(each) === claimed,
      isToldBy: ({ text, terms }) =>
        name.some((term) => terms.includes(term)) &&
        (denies(text) || isOff(text, field)) === claimed,
    },
  ];
}

/** Yes or no: "I bought damage cover", or "reminders are off". */
export const flags: ValueFinder = (clause, { results }) => {
  const isNamed = (field: Field): boolean => {
    const name = nameOf(field);
    const said = name.filter((term) => clause.terms.includes(term));
    return said.length > 0 && said.length >= Math.min(name.length, 2);
  };
  const named = results.flatMap((result) => flagFieldsIn(result).filter(isNamed));
  if (named.length === 0) return [];
  const byName = groupBy(named, (field) => nameOf(field).join());
  return [...byName.values()].flatMap((fields) => statedFlag(clause, fields));
};
