import { memoize, memoizeByWord } from '../../transcript/memoize';
import { isIdKey } from '../../transcript/records';
import type { Run } from '../../transcript/run';
import { identifierWords } from '../../transcript/text';
import { isValue, termsOfName } from '../../transcript/words';
import { denies, type Clause } from './clauses';
import { holderOf, isLabel, nameOf, type Field } from './fields';
import { isTiedElsewhere, termSet } from './naming';
import type { StatedValue, ValueFinder } from './stated-value';
import { fieldsWhere, type Surroundings } from './surroundings';

const YES = /^(?:yes|true|on|enabled|included)$/;
const NO = /^(?:no|false|off|disabled|none|not)\b(?! \d)/;
/** Matches statuses that mean that something failed or is no longer valid. */
const SETBACK =
  /\b(?:declined|refused|rejected|denied|failed|expired|lapsed|terminated|suspended|revoked|blocked|bounced|withdrawn|discontinued|inactive|invalid|unpaid|overdue|exhausted|excluded|ineligible|on hold|wait ?list\w*)\b/i;
const OFF =
  /\b(?:off(?! by)|gone(?! (?:through|up|down))|lifted|removed|disabled|lacks?|out of)\b|\bnon-?\w|\bun\w+(?:ed|able)\b/i;
/** These keys describe the request and not the user, so they are ignored. */
const ABOUT_REQUEST =
  /^(?:ok|success|found|error|available|valid|match\w*|has_?more|(?:is_?)?(?:default|primary))$/i;
/** These keys are generic, so the subject of the flag is taken from the enclosing object. */
const OF_OWNER = /^(?:is_?)?(?:active|enabled|included|status|state|outcome|decision|result)$/i;
const GENERIC = termSet(`status state outcome decision result data item type service account
  customer user member allowed`);
const ADJECTIVE_KEY = /^(?:is_?)?(?!enabled|included|required)[A-Za-z][a-z]+(able|ed)$/;
const SETTING_UP = /\b(?:turn|switch|enabl|activat|add|set|start|get|buy|put|renew|restor)/i;
/**
 * A flag for a contact channel is never presumed: saying "my email" does not claim that emails are
 * turned on.
 */
const CHANNEL = /mail|sms|phone|text|post|push/i;
const ONLY_A_TOPIC =
  /\b(?:about|regarding|regardless of|(?:happy|satisfied) with|question|problem|issue) (?:\w+ ){0,3}$/i;

const flagOfText = memoizeByWord((text): 'yes' | 'no' | 'other' => {
  // Text after a comma, a semicolon or a bracket is a remark, and is ignored.
  const label = /^[\p{L} _-]{2,30}(?=$|[,;(])/u.exec(text)?.[0] ?? '';
  const words = identifierWords(label).join(' ');
  if (YES.test(words)) return 'yes';
  return NO.test(words) || SETBACK.test(words) ? 'no' : 'other';
});

function flagIn({ key, value }: Field): 'yes' | 'no' | 'other' {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  // An empty list means "no", unless its key has several words: `other_cards` can be empty though
  // the user has a card.
  if (Array.isArray(value) && value.length === 0 && identifierWords(key).length === 1) return 'no';
  return typeof value === 'string' ? flagOfText(value) : 'other';
}

const flagFields = fieldsWhere(
  (field) => flagIn(field) !== 'other' && !ABOUT_REQUEST.test(field.key),
);
const labelFields = fieldsWhere(({ value }) => typeof value === 'boolean' || isLabel(value));

/** The terms that name what a flag is about. */
const subjectOf = memoize((field: Field): string[] => {
  const terms = [...nameOf(field)];
  if (OF_OWNER.test(field.key)) {
    terms.push(...holderOf(field));
    for (const [key, label] of Object.entries(field.owner.value))
      if (key !== field.key && !isIdKey(key) && isLabel(label)) terms.push(...termsOfName(label));
  }
  return terms.filter((term) => term.length > 2 && !isValue(term) && !GENERIC.has(term));
});

const subjectsIn = memoize(
  (around: Surroundings) => new Set(flagFields(around).flatMap(subjectOf)),
);

/**
 * Whether a text says that a flag is false. A negative word such as "expired" means false, unless
 * it is part of the flag's own key. A "not" reverses the result.
 */
function saysNo(text: string, { key }: Field): boolean {
  const word = (SETBACK.exec(text) ?? OFF.exec(text))?.[0].toLowerCase();
  return denies(text) !== (word !== undefined && !key.toLowerCase().includes(word));
}

/** The terms of a field's subject that a clause uses. */
function namedIn({ terms }: Clause, field: Field): string[] {
  return subjectOf(field).filter((term) => terms.includes(term));
}

/** @param namedLabels Gives the nearby fields with a short value that the clause also names. */
function statedFlag(
  clause: Clause,
  field: Field,
  run: Run,
  namedLabels: () => Field[],
): StatedValue[] {
  const named = namedIn(clause, field);
  const word = named.length > 0 ? clause.wordFor(named) : undefined;
  if (!word) return [];
  const { text } = clause;
  const lead = text.slice(0, word.index);
  // If the key is an adjective, the word must be one too: "refund" does not refer to `refundable`.
  const ending = ADJECTIVE_KEY.exec(field.key)?.[1];
  const isAdjective =
    word[0].endsWith(ending ?? '') || word[0].endsWith('ance') || /\bcan be $/i.test(lead);
  if (!isAdjective) return [];
  const isPresumed =
    (/(?:\b(?:my|our)|^no) (?:\w+ )?$/i.test(lead) ||
      /^\w+ (?:for|on) my\b/i.test(text.slice(word.index))) &&
    !Array.isArray(field.value) &&
    (!OF_OWNER.test(field.key) || field.value === false) &&
    !SETTING_UP.test(text) &&
    !CHANNEL.test(field.key);
  const isStated = clause.statesUpTo(word.index) && !ONLY_A_TOPIC.test(lead);
  if (!isStated && !isPresumed) return [];
  if (isTiedElsewhere(text.slice(word.index), field, run)) return [];

  const phrase = /^\S+(?: \S+){0,4}/.exec(text.slice(word.index))?.[0] ?? '';
  const isDenied = saysNo(isStated ? lead + phrase : lead.slice(-12), field);
  // A "not" could apply to anything in the clause, so a denial counts only if it names the flag in
  // full.
  const isLoose = named.length < Math.min(2, subjectOf(field).length);
  if (
    isLoose &&
    !OF_OWNER.test(field.key) &&
    !SETBACK.test(JSON.stringify(field.value).replaceAll('_', ' '))
  )
    return [];
  if (isDenied && (isLoose || flagIn(field) === 'no' || /\b(?:need|thanks?|for me)\b/i.test(text)))
    return [];
  const isOfAll = /\b(?:all|both|every|each|they['’]re)\b/i.test(clause.sentence.text);
  const rivals = (isOfAll ? [] : namedLabels()).filter(
    (other) => namedIn(clause, other).length >= named.length + Number(other.key !== field.key),
  );
  return [
    {
      fields: [field, ...rivals],
      terms: [],
      agreesWith: (each) => (flagIn(each) === 'no') === isDenied,
      isToldBy: ({ text: told, terms }) =>
        (SETBACK.test(told) && !isDenied) ||
        (subjectOf(field).some((term) => terms.includes(term)) &&
          (denies(told) || saysNo(told, field)) !== isDenied),
    },
  ];
}

/**
 * Finds yes-or-no claims, as in "I bought damage cover" or "now that the permit has come through".
 */
export const flags: ValueFinder = (clause, around) => {
  if (!clause.terms.some((term) => subjectsIn(around).has(term))) return [];
  // A clause may name the same flag in dozens of records, so the search is shared among them.
  let found: Field[] | undefined;
  const namedLabels = (): Field[] =>
    (found ??= labelFields(around).filter((field) => namedIn(clause, field).length > 0));
  return flagFields(around).flatMap((field) => statedFlag(clause, field, around.run, namedLabels));
};
