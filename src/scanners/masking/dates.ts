import { matchesOf } from '../../transcript/text';
import { wordsBefore, type Candidate } from './candidate';

const LANGUAGES = ['en', 'es', 'fr', 'de', 'it', 'pt', 'nl', 'pl', 'sv', 'tr', 'id', 'ru', 'uk'];

const BIRTH =
  /(?<!\p{L})(?:born|d\.?o\.?b|n[ée]e? le|nat[oa] il|lahir)(?!\p{L})|birth|naci[dmoó]|nací|naissance|geb(?:urt|oren|oorte|\.)|nasc[ie]|urodz|född|födelse|doğum|рожден|родил|народ[жи]|生年月日|生まれ|誕生日|出生|生日|생년월일/iu;
/**
 * If the text mentions birth, a date before this year counts as a birth date even without a label.
 */
const RECENT_YEAR = 2012;
/** A date after words such as "since" or "joined on" is not a birth date. */
const OTHER_EVENT = /\b(?:[Ss]ince|until|[a-z]{3,20}ed(?: on)?) $/;

const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?`;
const MONTH_NAME = String.raw`(?<month>\p{L}{3,12})\.?`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const FORMS = [
  String.raw`${YEAR}(?:[-/.]|[年년] ?)(?<month>\d\d?)(?:[-/.]|[月월] ?)(?<day>\d\d?)[日일]?`,
  String.raw`${DAY}[ -]?(?:of |de )?${MONTH_NAME},?[ -]?(?:del? |of )?${YEAR}`,
  String.raw`(?<!\p{L})${MONTH_NAME} (?:the )?${DAY},? (?:of )?${YEAR}`,
].map((form) => new RegExp(String.raw`(?<![\dA-Z_])${form}(?!\d)`, 'giu'));
/** Matches dates such as 03/04/1990, in which the order of day and month is unknown. */
const NUMERIC = /(?<![\w./-])\d\d?([-/.])\d\d?\1(?:19|20)?\d\d(?!\d|[-/.]\d)/g;

let monthNumbers: Map<string, number> | undefined;

function monthNames(language: string, month: number): string[] {
  return (['long', 'short'] as const).flatMap((length) =>
    new Intl.DateTimeFormat(language, { day: 'numeric', month: length })
      .formatToParts(new Date(2000, month - 1, 15))
      .flatMap(({ type, value }) => (type === 'month' ? value.replace('.', '').toLowerCase() : [])),
  );
}

function monthNumber(month: string): number | undefined {
  if (/^\d/.test(month)) return Number(month);
  const months = Array.from({ length: 12 }, (_, position) => position + 1);
  // `Intl` is slow to start, so the month names are built on first use.
  monthNumbers ??= new Map(
    months.flatMap((number) =>
      LANGUAGES.flatMap((language) => monthNames(language, number)).map((name) => [name, number]),
    ),
  );
  return monthNumbers.get(month.toLowerCase());
}

type WrittenDate = Omit<Candidate, 'kind' | 'evidence'> & { year: number };

function exactDate(match: RegExpExecArray): WrittenDate[] {
  const { year = '', month: name = '', day: digits = '' } = match.groups ?? {};
  const [month, day] = [monthNumber(name), Number(digits)];
  if (month === undefined) return [];
  const shortForms = [year, String(Number(year) % 100)].flatMap((shortYear) => [
    `${month}/${day}/${shortYear}`,
    `${day}/${month}/${shortYear}`,
  ]);
  const span = { start: match.index, end: match.index + match[0].length };
  return [{ ...span, value: `${year}-${month}-${day}`, shortForms, year: Number(year) }];
}

function numericDate({ 0: written, index }: RegExpExecArray): WrittenDate {
  const parts = written.split(/\D/).map(Number);
  const [, , year = 0] = parts;
  const span = { start: index, end: index + written.length };
  return {
    ...span,
    value: parts.join('/'),
    year: year < 100 ? year + (year < 40 ? 2000 : 1900) : year,
  };
}

export function mentionsBirth(text: string): boolean {
  return BIRTH.test(text);
}

function isLabelled(before: string, { year }: WrittenDate): boolean {
  // Only the text since the previous date can label this one. If it ends in a field's name, that
  // name decides.
  const label = before.split(/\d{4}|\/\d\d/).at(-1) ?? '';
  const field = /[\p{L}_ ]+["'*]*\s*[:=]["'*\s]*$/u.exec(label)?.[0];
  if (field !== undefined) return mentionsBirth(field);
  if (year < RECENT_YEAR) return !OTHER_EVENT.test(label);
  const words = label.split(BIRTH);
  return (
    words.length > 1 &&
    /^\p{L}*(?:[\s,(*]+(?:date|is|was|as|to|on|of|el|em|am|ist|es|est))*\W*$/iu.test(
      words.at(-1) ?? '',
    )
  );
}

/**
 * Finds every date that has a year. `question` is the message that this text answers, which may ask
 * for a birth date.
 */
export function findDates(text: string, question: string): Candidate[] {
  const exact = /(?:19|20)\d\d/.test(text) ? FORMS.flatMap((form) => matchesOf(text, form)) : [];
  const dates = [...exact.flatMap(exactDate), ...matchesOf(text, NUMERIC).map(numericDate)];
  const isAboutBirth = dates.length > 0 && [text, question].some(mentionsBirth);
  return dates.map((date) => ({
    ...date,
    kind: 'BIRTH_DATE',
    evidence: isAboutBirth && isLabelled(wordsBefore(text, date.start), date) ? 'clear' : 'none',
  }));
}
