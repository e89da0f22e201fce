import { memoize, memoizeByWord } from '../../transcript/memoize';
import { policyOf } from '../../transcript/policy';
import { isIdKey } from '../../transcript/records';
import type { Run } from '../../transcript/run';
import { identifierWords, matchesOf } from '../../transcript/text';
import { isStopWord, termsOf, termsOfName, wordSet } from '../../transcript/words';
import { MONTH_NAME } from './calendar';
import { denies, openingTerms, type Clause } from './clauses';
import { isLabel, isStatus, labelOf, nameOf, type Field } from './fields';
import { termSet, vocabularyOf } from './naming';
import type { StatedValue, ValueFinder } from './stated-value';
import { fieldsWhere, type Surroundings } from './surroundings';

/**
 * Each line lists groups of words, separated by bars. A word in one group contradicts the words in
 * the other groups.
 */
const OPPOSITES = [
  'pending processing transit | delivered received arrived',
  'pending processing | shipped dispatched | cancelled canceled',
  'approved accepted granted | pending review awaiting submitted | declined rejected denied',
  'active valid confirmed scheduled | expired lapsed terminated cancelled canceled suspended inactive paused frozen',
  'open progress | closed resolved',
  'paid settled | unpaid overdue outstanding failed',
  'through completed processed cleared | failed declined bounced pending',
  'fixed | variable rolling',
  'estimated | actual',
  'joint | sole',
  'small | medium | large',
  'black | white | red | blue | green | yellow | grey gray',
  'weekly | monthly | quarterly | annual annually yearly',
  'automatic | manual',
  'production | staging sandbox',
  'monday | tuesday | wednesday | thursday | friday | saturday | sunday',
  'full | part partial',
  'visa | mastercard | amex | paypal',
  'bronze | silver | gold | platinum | diamond',
  'basic standard regular economy | premium express pro enterprise',
  'admin administrator owner | viewer',
].map((line) => line.split('|').map(wordSet));
const GRADES = wordSet(`basic standard regular economy saver flexible lite starter plus pro premium
  business enterprise unlimited express priority bronze silver gold platinum diamond elite vip`);
const KNOWN_VALUES = new Set([GRADES, ...OPPOSITES.flat()].flatMap((words) => [...words]));
const GRADED = termSet(`plan tier level class membership member rate tariff package subscription
  service edition`);
const UNLISTED_KEY =
  /(?:first|last|full|user)_?name|^name$|mail|note|message|reason|description|currency/i;
const PLACE_KEY = /city|town|location|destination|site|branch/i;
const PLACING =
  /\b(?:it|(?:my|our|the) (\w+))(?:['’]s| is| was) (?:\w+ )?(?:at|in|to) (?:the |my |our )?$/i;
const NEGATION = /^(?:un|no[nt][ _-]?)(?=[a-z]{4,}$)/;
/** The final word is captured in a lookahead, so that it can also start the next match. */
const LINKED_WORD =
  /(?:\b(?:am|im|is|are|was|were|been|got|have|has|hold|as|being|pa(?:id|ying)(?: for)?|pay|billed|charged|(?:went|gone)(?: for| with|(?= through(?! (?:the|my|all|it|a)\b)))|chose|picked|bought|booked|(?:ordered|sent)(?: it)?|(?:going|addressed) to|covers|includes|my|our|your|I|we)|['’](?:m|s|re|ve)) (?:(?:an?|the|on|in|at|with|for|also|already|still|currently|actually|definitely|just|recently|all|usual|valued|loyal|your) ){0,4}(?=([a-z]{3,40})\b)/gi;
const CHOOSING =
  /\b(?:(?:['’]m|['’]re|am|are)(?: \w+)? on|paid for|went (?:for|with)|chose|picked|(?:have|got|mine['’]s|mine is)(?= the)) (?:the |your )?$/i;
const DESCRIBING =
  /(?:ly|est|er|(?<!fix)ed)$|^(?:current|same|normal|right|wrong|cheap|big|small|full|annual|top|best)/;
const INTRODUCING = /\b(?:my|our|your|the) (\w+(?: \w+)?)(?:['’]s| is) (?:the |in |at )?$/i;
const PRONOUN_SUBJECT = /\b(?:it|that|they|one I)(?:['’]\w+| is| are| was| were| got)? (?:\w+ )?$/i;
const DESCRIBED = /\bthe ([a-z]{3,20}(?:ed|ing)) ([a-z]{3,20})\b/g;
const LOOK_BACK = 60;

const withoutNegation = memoizeByWord((word) => word.toLowerCase().replace(NEGATION, ''));
const isListedKey = memoizeByWord((key) => !isIdKey(key) && !UNLISTED_KEY.test(key));

const labelFields = fieldsWhere(({ key, value }) => isLabel(value) && isListedKey(key));
const labelNames = memoize((around: Surroundings) => new Set(labelFields(around).flatMap(nameOf)));
const bareLabels = memoize(
  (around: Surroundings) => new Set(labelFields(around).map(labelOf).map(withoutNegation)),
);
const textFields = fieldsWhere(({ value }) => isLabel(value));

/** If a word contradicts the field's value, returns the word's group in `OPPOSITES`. */
function sideAgainst(word: string, field: Field): ReadonlySet<string> | undefined {
  if (!KNOWN_VALUES.has(word)) return undefined;
  const stored = identifierWords(labelOf(field)).filter((each) => KNOWN_VALUES.has(each));
  if (stored.length === 0) return undefined;
  const holds = (side: ReadonlySet<string>): boolean => stored.some((each) => side.has(each));
  for (const sides of OPPOSITES) {
    const own = sides.find((side) => side.has(word));
    if (own && !holds(own) && sides.some(holds)) return own;
  }
  return undefined;
}

/** Whether one of two words is the other with "un" or "non" before it. */
function negates(word: string, label: string): boolean {
  return (
    withoutNegation(word) === withoutNegation(label) &&
    NEGATION.test(word) !== NEGATION.test(label.toLowerCase())
  );
}

/** A word that may be a named value. */
interface Mention {
  word: string;
  /** The part of the clause that comes before the word. */
  lead: string;
  /** The terms of the nouns that follow it. */
  nouns: string[];
  /** The terms of the subject that the word describes, such as `branch` in "my branch is York". */
  subject: string[];
  nearby: string[];
  isProperName: boolean;
}

/**
 * Whether the text before a word says where the record's item is or is going, as in "my parcel is
 * at".
 */
function placesRecord(lead: string, { owner }: Field): boolean {
  const match = PLACING.exec(lead);
  const kind = termsOfName(owner.record.call.name);
  return match !== null && termsOf(match[1] ?? '').every((term) => kind.includes(term));
}

/** Whether a word is said about this field, and is a different value that the field could have. */
function isRival(mention: Mention, field: Field, run: Run): boolean {
  const { word, lead, nouns, subject, nearby } = mention;
  if (negates(word, labelOf(field))) return true;
  const name = nameOf(field);
  const isGraded = name.some((term) => GRADED.has(term));
  const isCalled = nouns.some((term) => name.includes(term) || (isGraded && GRADED.has(term)));
  if (sideAgainst(word, field)) {
    if (isCalled || nearby.some((term) => vocabularyOf(field.owner.record).has(term))) return true;
    return isStatus(field) ? PRONOUN_SUBJECT.test(lead) : nouns.length === 0;
  }
  if (isStatus(field)) return false;
  const actual = identifierWords(labelOf(field));
  // A word such as "business" counts as a plan or class only if the context shows it: "I am on
  // business", but not "my business trip".
  const isKind = isCalled && CHOOSING.test(lead) && /type$/i.test(field.key);
  if (GRADES.has(word) && (isGraded || isKind || actual.some((each) => GRADES.has(each))))
    return isCalled || (isGraded && (mention.isProperName || CHOOSING.test(lead)));
  if (isCalled && policyOf(run).alternativesTo(actual.join(' ')).has(word)) return true;
  const isChosen = isGraded && CHOOSING.test(lead);
  if (!mention.isProperName) return isChosen && isCalled && !DESCRIBING.test(word);
  const isIntroduced = name.length > 0 && name.every((term) => subject.includes(term));
  // Two names that end in the same noun are alternatives, such as "Mill Street" and "High Street".
  const isAlike = actual.length > 1 && nouns[0] === termsOfName(labelOf(field)).at(-1);
  const isPlaced =
    PLACE_KEY.test(field.key) &&
    !(lead.endsWith(' in ') && nouns.length > 0) &&
    placesRecord(lead, field);
  return (
    /^\p{Lu}/u.test(labelOf(field)) && (isCalled || isChosen || isIntroduced || isAlike || isPlaced)
  );
}

function statedName(clause: Clause, mention: Mention, around: Surroundings): StatedValue[] {
  const { word } = mention;
  const labelled = labelFields(around);
  const rivalled = labelled.filter((field) => isRival(mention, field, around.run));
  const [first] = rivalled;
  if (!first) return [];
  const side = sideAgainst(word, first);
  const meanings = termsOf([...(side ?? [word])].join(' '));
  const holdsWord = ({ value }: Field): boolean =>
    isLabel(value) &&
    [...termsOfName(value), ...termsOf(value)].some((term) => meanings.includes(term)) &&
    !negates(word, value);
  // The claim may be true of another record with this key, or of another field, so those are
  // compared too.
  const others = textFields(around).filter((field) => field.key === first.key || holdsWord(field));
  return [
    {
      fields: [...new Set([...rivalled, ...others])],
      terms: termsOf(word),
      agreesWith: (field) =>
        holdsWord(field) ||
        (side !== undefined && !sideAgainst(word, field) && !negates(word, labelOf(field))),
      isToldBy({ text, terms }, field) {
        if (meanings.some((term) => terms.includes(term)) && denies(text)) return true;
        const isNews = (term: string): boolean =>
          !clause.sentence.terms.includes(term) && !nameOf(field).includes(term);
        // A sentence that lists alternatives, such as "silver or gold", states a rule and is not a
        // correction.
        const listsBoth = new RegExp(`\\bor ${word}\\b|\\b${word} or\\b`, 'i').test(text);
        return (
          !listsBoth &&
          termsOfName(labelOf(field))
            .filter(isNews)
            .some((term) => terms.includes(term))
        );
      },
    },
  ];
}

/** Finds statuses that a phrase takes for granted, as in "the pending request". */
export const presumedStatuses: ValueFinder = (clause, around) =>
  matchesOf(clause.text, DESCRIBED).flatMap(({ 1: word = '', 2: noun = '', index }) => {
    if (!KNOWN_VALUES.has(word) || denies(clause.text.slice(0, index))) return [];
    const nouns = termsOf(noun);
    const mention = { word, lead: '', nouns, subject: [], nearby: nouns, isProperName: false };
    const isOfKind = (field: Field): boolean =>
      isStatus(field) && termsOfName(field.owner.record.call.name).includes(nouns[0] ?? '');
    return statedName(clause, mention, around).filter(({ fields }) => fields.every(isOfKind));
  });

/** Finds named values, as in "I am on the family plan" or "my request was approved". */
export const names: ValueFinder = (clause, surroundings) =>
  matchesOf(clause.text, LINKED_WORD).flatMap(({ 0: link, 1: written = '', index }) => {
    const start = index + link.length;
    const word = written.toLowerCase();
    if (isStopWord(word) || MONTH_NAME.test(word)) return [];
    const lead = clause.text.slice(Math.max(0, start - LOOK_BACK), start);
    const end = start + written.length;
    // The value may itself be the verb, as in "I received it", so the test is repeated after the
    // word.
    if (!clause.affirms(start) && !(word.endsWith('ed') && clause.affirms(end))) return [];
    const nouns = openingTerms(clause.text.slice(end));
    const isProperName = /^[A-Z][a-z]/.test(written) && !word.endsWith('day');
    const isField = (noun: string): boolean =>
      GRADED.has(noun) || labelNames(surroundings).has(noun);
    // Most words cannot be the value of any field, so they are rejected before the fields are
    // searched.
    const isKnown = KNOWN_VALUES.has(word) || bareLabels(surroundings).has(withoutNegation(word));
    if (!isProperName && !isKnown && !nouns.some(isField)) return [];
    const nearby = clause.termsAround({ start, end }, 3);
    const subject = termsOf(INTRODUCING.exec(lead)?.[1] ?? '');
    return statedName(clause, { word, lead, nouns, subject, nearby, isProperName }, surroundings);
  });
