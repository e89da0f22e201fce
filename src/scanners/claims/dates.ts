import { groupBy } from '../../transcript/group-by';
import { memoize } from '../../transcript/memoize';
import { saidByUserIn } from '../../transcript/mentions';
import type { Message } from '../../transcript/run';
import { counted } from '../../transcript/text';
import { termsOf, termsOfName } from '../../transcript/words';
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
import { fieldsIn, holderOf, nameOf, type Field } from './fields';
import { bestNamed, namingScore, termSet } from './naming';
import type { StatedValue, Surroundings, ValueFinder } from './stated-value';

const LONGEST_DATE = 60;
const CREATION =
  termSet(`created creation booked ordered placed bought purchased made reserved opened
  submitted filed signed joined`);
const ENDING =
  termSet(`end expire expiry expiration until till til through due deadline return renew
  valid runs matures lapses`);
const SYNONYMS = [
  CREATION,
  ENDING,
  termSet('start begin arrive arrival scheduled effective'),
  termSet('arrive arrival eta expected estimated due deliver delivery coming'),
];
/** Dates that a system keeps for itself, and that nobody means without naming them. */
const BOOKKEEPING = /creat|updat|modif|birth|dob|since|generat|timestamp|as_?of|last|fetch|issued/i;
const CREATION_KEY =
  /^(?:creat|(?:book|order|plac|purchas|open|submitt)ed|(?:order|purchase)_?date)/i;
const UPCOMING = /\b(?:upcoming|future) (\w+(?: \w+)?)/i;
const EXPIRED = /\b(?:expired|ended|lapsed|matured)\b/i;
const BOUND = /\b(?:before|after|since|by|more than|over|less than|under|not) (?:the )?$/i;
const SAYS_PAST = /\b(?:ha(?:s|ve) (?:already \w+|passed)|in the past|expired|ended|lapsed)\b/i;
const SAYS_LONGER =
  /\b(?:more than|over|beyond|outside|past|exceed\w*|not (?:\w+ ){0,3}within)\b[^.]{0,20}\b(?:hour|day|week|month|window)/i;

function dayOf({ value }: Field): Day | undefined {
  return typeof value === 'string' && value.length <= LONGEST_DATE ? dayIn(value) : undefined;
}

const dateFieldsIn = memoize((result: Message) =>
  fieldsIn(result).filter((field) => dayOf(field) !== undefined),
);

/** No later edit changes when a thing was made. */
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
      // A vague date that fits the claim as well as the record puts nobody right.
      const isVague = (told: DateMention): boolean => told.covers(day - 1) || told.covers(day + 1);
      const isMonth = !/\d|day|ago|upcoming|future/i.test(said);
      return datesIn(text, today).some((told) => told.covers(day) && (isMonth || !isVague(told)));
    },
    remark: (field) => describeDay(dayOf(field) ?? NaN, today),
  };
}

function namedDate(clause: Clause, mention: DateMention, around: Surroundings): StatedValue[] {
  const lead = clause.text.slice(0, mention.start);
  if (BOUND.test(lead) || !clause.affirms(mention.start)) return [];
  const dated = around.results.flatMap(dateFieldsIn);
  const agrees = (field: Field): boolean => mention.covers(dayOf(field) ?? NaN);
  if (mention.isExact && dated.some(agrees)) return [];

  const said = clause.text.slice(mention.start, mention.end);
  const nearby = clause.termsAround(mention, 4);
  const terms = clause.terms.filter((term) => !termsOf(said).includes(term));
  const saysMade =
    /\b(?:\w+ed|bought|made)\b/i.test(lead) &&
    termsOf(lead).some((term) => CREATION.has(term)) &&
    !/\bfor (?:\w+ )?$/i.test(lead);
  const named = bestNamed(dated, (field) => {
    if (isCreationDate(field) !== saysMade) return 0;
    if (said === '' && !nameOf(field).some((term) => ENDING.has(term))) return 0;
    const isCalled = [...nameOf(field), ...holderOf(field)].some((term) => terms.includes(term));
    if (!saysMade && !isCalled && BOOKKEEPING.test(field.key)) return 0;
    return namingScore(field, terms, nearby, SYNONYMS);
  });
  // People mix up the dates of one thing, such as its start and its end, so any of them may bear the claim out.
  const owners = new Set(named.map(({ owner }) => owner));
  const others = dated.filter((field) => owners.has(field.owner) && !BOOKKEEPING.test(field.key));
  const fields = saysMade || said === '' ? named : [...new Set([...named, ...others])];
  return [statedDate(fields, said, mention.covers, todayIn(around.run))];
}

/** "My upcoming lessons" speaks of each lesson whose id the user gives. */
function upcomingDates({ text }: Clause, { run, results }: Surroundings): StatedValue[] {
  const [said, things] = UPCOMING.exec(text) ?? [];
  const today = said === undefined ? undefined : todayIn(run);
  if (said === undefined || today === undefined) return [];
  const isMeant = ({ key, owner: { record } }: Field): boolean =>
    !BOOKKEEPING.test(key) &&
    termsOf(things ?? '').some((term) => termsOfName(record.call.name).includes(term)) &&
    record.id !== undefined &&
    saidByUserIn(run).before(Infinity, record.id) !== undefined;
  const meant = results.flatMap(dateFieldsIn).filter(isMeant);
  return [...groupBy(meant, ({ owner }) => owner.record).values()].map((fields) =>
    statedDate(fields.toReversed(), said, (day) => day >= Math.floor(today), today),
  );
}

/** "It has expired" puts an end date in the past. */
function expiryIn(text: string, today: Day | undefined): DateMention[] {
  const match = EXPIRED.exec(text);
  if (!match || today === undefined) return [];
  const end = match.index + match[0].length;
  return [{ start: end, end, covers: (day) => Math.floor(day) <= today }];
}

/** Dates, weekdays and ages: "it is due on Friday", or "I ordered it two days ago". */
export const dates: ValueFinder = (clause, around) => {
  if (around.results.every((result) => dateFieldsIn(result).length === 0)) return [];
  const upcoming = upcomingDates(clause, around);
  const today = todayIn(around.run);
  // The parser is slow, so it is spared the dates that are only asked for.
  const isStated = dateWordsIn(clause.text).some((position) => clause.affirms(position));
  const written = isStated ? datesIn(clause.text, today) : [];
  const mentions = written.length > 0 ? written : expiryIn(clause.text, today);
  return [...upcoming, ...mentions.flatMap((mention) => namedDate(clause, mention, around))];
};
