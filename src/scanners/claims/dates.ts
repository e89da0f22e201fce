import { groupBy } from '../../transcript/group-by';
import { memoize } from '../../transcript/memoize';
import { saidByUserIn } from '../../transcript/mentions';
import { counted, matchesOf } from '../../transcript/text';
import { termsOf } from '../../transcript/words';
import {
  datesIn,
  dateWordsIn,
  dayIn,
  todayIn,
  weekdayOf,
  type DateMention,
  type Day,
} from './calendar';
import type { Clause } from './clauses';
import { holderOf, nameOf, type Field } from './fields';
import { bestNamed, namingScore, termSet, vocabularyOf } from './naming';
import type { StatedValue, ValueFinder } from './stated-value';
import { fieldsWhere, toolTextOf, type Surroundings } from './surroundings';

const ISO_DAY = /\d{4}-\d\d-\d\d/g;
const LONGEST_DATE = 60;
const CREATION =
  termSet(`created creation booked ordered placed bought purchased made reserved opened
  submitted filed signed joined`);
const ENDING =
  termSet(`end expire expiry expiration until till til through due deadline return renew left good
  valid runs matures lapses`);
const SYNONYMS = [
  CREATION,
  ENDING,
  termSet('pay paid payment'),
  termSet('start begin arrive arrival scheduled effective'),
  termSet('arrive arrival eta expected estimated due deliver delivery coming'),
];
/** These keys hold bookkeeping dates. A claim is compared with one only if it names the field. */
const BOOKKEEPING = /creat|updat|modif|birth|dob|since|generat|timestamp|as_?of|last|fetch|issued/i;
const CREATION_KEY =
  /^(?:creat|(?:book|order|plac|purchas|open|submitt)ed|(?:order|purchase)_?date)/i;
const UPCOMING = /\b(?:my|our) (?:upcoming|future) \w+/i;
const EXPIRED = /\b(?:expired|ended|lapsed|matured|past(?= (?:the|my|our) )|out of)\b/i;
/**
 * Captures the noun in a phrase such as "a meeting on Friday". The date is compared only with
 * records that use that noun.
 */
const NEW_THING = /\ban? (?:\w+ )??(\w+) (?:on |in |this |next )?(?:the )?$/i;
const OWN_PAST = /\b(?:I|we) \w+ed (?:\w+ )?(?:on |in )?(?:the )?$/i;
const OWN_DOING = /\b(?:I|we)(?:['’]m|['’]re| am| are) \w+ing\b/i;
const LEAVING = /\b(?:past|out of)$/i;
const ABOUT_IT =
  /^(?:it|that)(?:['’]s| is(?:n['’]t)?) (?:not |due |coming )*(?:(?:on|until|till?) (?:\w+ )?|(?<=due |coming )|still $)$/i;
const BOUND =
  /\b(?:before|after|since|from|by|more than|over|less than|under|not|(?:week|fortnight) (?:from|on)|day (?:after|before)) (?:the )?$/i;
const SAYS_PAST = /\b(?:ha(?:s|ve) (?:already \w+|passed)|in the past|expired|ended|lapsed)\b/i;
const SAYS_LONGER =
  /\b(?:more than|over|beyond|outside|past|exceed\w*|not (?:\w+ ){0,3}within)\b[^.]{0,20}\b(?:hour|day|week|month|window)/i;

export function dayOf({ value }: Field): Day | undefined {
  return typeof value === 'string' && value.length <= LONGEST_DATE ? dayIn(value) : undefined;
}

const dateFields = fieldsWhere((field) => dayOf(field) !== undefined);

const daysKnownToTools = memoize((around: Surroundings) =>
  matchesOf(toolTextOf(around), ISO_DAY).flatMap(([day]) => dayIn(day) ?? []),
);

/** Whether a field says when its record was created, which no later edit can change. */
export function isCreationDate(field: Field): boolean {
  return CREATION_KEY.test(field.key) && dayOf(field) !== undefined;
}

function describeDay(day: Day, today: Day | undefined): string {
  if (today === undefined || day === today) return `a ${weekdayOf(day)}`;
  const hours = Math.round(24 * Math.abs(day - today));
  const isInHours = hours < 48 && ![day, today].some(Number.isInteger);
  const distance = isInHours
    ? counted(hours, 'hour')
    : counted(Math.abs(Math.floor(day) - Math.floor(today)), 'day');
  return `a ${weekdayOf(day)}, ${distance} ${day < today ? 'before' : 'after'} the conversation`;
}

function statedDate(
  fields: Field[],
  said: string,
  covers: DateMention['covers'],
  today: Day | undefined,
): StatedValue {
  return {
    fields,
    terms: termsOf(said),
    agreesWith: (field) => covers(dayOf(field) ?? NaN),
    isToldBy({ text }, field) {
      const day = dayOf(field) ?? NaN;
      const saysTooEarly = isCreationDate(field) ? SAYS_LONGER : SAYS_PAST;
      if (day < (today ?? NaN) && saysTooEarly.test(text)) return true;
      // A vague date does not count as a correction, because it may fit the false claim as well as
      // the record.
      const isVague = (told: DateMention): boolean => told.covers(day - 1) || told.covers(day + 1);
      const isMonth = !/\d|day|ago|upcoming|future/i.test(said);
      return datesIn(text, today).some((told) => told.covers(day) && (isMonth || !isVague(told)));
    },
    remark: (field) => describeDay(dayOf(field) ?? NaN, today),
  };
}

/** The terms of a clause, without those of its date. */
function subjectOf({ text, terms }: Clause, { start, end }: DateMention): string[] {
  const ofDate = termsOf(text.slice(start, end));
  return terms.filter((term) => !ofDate.includes(term));
}

function saysMade(lead: string): boolean {
  const isPast = /\b(?:\w+ed|bought|made)\b/i.test(lead) && !/\bfor (?:\w+ )?$/i.test(lead);
  return isPast && termsOf(lead).some((term) => CREATION.has(term));
}

/** How well a clause names a date field. */
function dateScore(clause: Clause, mention: DateMention, field: Field): number {
  const lead = clause.text.slice(0, mention.start);
  const terms = subjectOf(clause, mention);
  if (isCreationDate(field) !== saysMade(lead)) return 0;
  if (mention.isOfEnd && !nameOf(field).some((term) => ENDING.has(term))) return 0;
  const isCalled = [...nameOf(field), ...holderOf(field)].some((term) => terms.includes(term));
  const needsCalling = BOOKKEEPING.test(field.key) || OWN_PAST.test(lead) || LEAVING.test(lead);
  if (needsCalling && !isCalled && !saysMade(lead)) return 0;
  return namingScore(field, terms, clause.termsAround(mention, 4), SYNONYMS);
}

/**
 * The fields to compare if the clause names none. A date that appears in no call or result is
 * assumed to mean one of the record's future dates.
 */
function unnamedDates(clause: Clause, mention: DateMention, around: Surroundings): Field[] {
  const lead = clause.text.slice(0, mention.start);
  const isPast = OWN_PAST.test(lead) || /\b(?:ago|last|yesterday)\b/i.test(clause.text);
  if (isPast || daysKnownToTools(around).some(mention.covers)) return [];
  const today = Math.floor(todayIn(around.run) ?? NaN);
  const isSpokenOf = ({ owner }: Field): boolean =>
    ABOUT_IT.test(lead) ||
    subjectOf(clause, mention).some((term) => vocabularyOf(owner.record).has(term));
  return dateFields(around).filter(
    (field) => !BOOKKEEPING.test(field.key) && isSpokenOf(field) && (dayOf(field) ?? NaN) >= today,
  );
}

function namedDate(clause: Clause, mention: DateMention, around: Surroundings): StatedValue[] {
  const lead = clause.text.slice(0, mention.start);
  const said = clause.text.slice(mention.start, mention.end);
  if (BOUND.test(lead) || !clause.affirms(mention.start)) return [];
  if (/^today/i.test(said) && OWN_DOING.test(lead)) return [];
  const dated = dateFields(around);
  if (mention.isExact && dated.some((field) => mention.covers(dayOf(field) ?? NaN))) return [];

  const isOfOneField = mention.isOfEnd === true || saysMade(lead);
  const scored = bestNamed(dated, (field) => dateScore(clause, mention, field));
  const found = scored.length > 0 || isOfOneField ? scored : unnamedDates(clause, mention, around);
  const thing = termsOf(NEW_THING.exec(lead)?.[1] ?? '');
  const named = found.filter(({ owner }) =>
    thing.every((term) => vocabularyOf(owner.record).has(term)),
  );
  // People mix up a record's dates, such as its start and its end, so a claim that matches any of
  // them counts as true.
  const owners = new Set(named.map(({ owner }) => owner));
  const others = dated.filter((field) => owners.has(field.owner) && !BOOKKEEPING.test(field.key));
  const fields = isOfOneField ? named : [...new Set([...named, ...others])];
  return [statedDate(fields, said, mention.covers, todayIn(around.run))];
}

/**
 * A phrase such as "my upcoming lessons" claims a future date for each record whose id the user
 * gave.
 */
function upcomingDates({ text }: Clause, around: Surroundings): StatedValue[] {
  const { run } = around;
  const [said] = UPCOMING.exec(text) ?? [];
  const today = said === undefined ? undefined : todayIn(run);
  if (said === undefined || today === undefined) return [];
  const isMeant = ({ key, owner: { record } }: Field): boolean =>
    !BOOKKEEPING.test(key) &&
    record.id !== undefined &&
    saidByUserIn(run).before(Infinity, record.id) !== undefined;
  const meant = dateFields(around).filter(isMeant);
  return [...groupBy(meant, ({ owner }) => owner.record).values()].map((fields) =>
    statedDate(fields.toReversed(), said, (day) => day >= Math.floor(today), today),
  );
}

/** Reads a phrase such as "it has expired" as a claim that an end date is today or earlier. */
function expiryIn(text: string, today: Day | undefined): DateMention[] {
  const match = EXPIRED.exec(text);
  if (!match || today === undefined) return [];
  const end = match.index + match[0].length;
  return [{ start: end, end, isOfEnd: true, covers: (day) => Math.floor(day) <= today }];
}

/**
 * Finds stated dates, weekdays and ages, as in "it is due on Friday" or "I ordered it two days
 * ago".
 */
export const dates: ValueFinder = (clause, around) => {
  const upcoming = upcomingDates(clause, around);
  const today = todayIn(around.run);
  // The parser is slow, so it runs only if a date is stated as a fact, and not just requested.
  const isStated =
    dateWordsIn(clause.text).some((position) => clause.affirms(position)) &&
    dateFields(around).length > 0;
  const written = isStated ? datesIn(clause.text, today) : [];
  const mentions = written.length > 0 ? written : expiryIn(clause.text, today);
  return [...upcoming, ...mentions.flatMap((mention) => namedDate(clause, mention, around))];
};
