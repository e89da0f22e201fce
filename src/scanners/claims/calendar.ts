import { casual, Chrono, type ParsedResult } from 'chrono-node/en';
import { LRUCache } from 'lru-cache';
import { memoize } from '../../transcript/memoize';
import type { Run } from '../../transcript/run';
import type { Span } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';

/**
 * Days since 1970, with the time of day as a fraction. Time zones are ignored, because logs mix
 * them.
 */
export type Day = number;

/** A phrase that refers to a day or to a range of days. */
export interface DateMention extends Span {
  covers: (day: Day) => boolean;
  /** True if the phrase names a month and a day, so that a match is unlikely to be chance. */
  isExact?: boolean;
  /** True if the phrase can refer only to an end date, as "it has expired" does. */
  isOfEnd?: boolean;
}

const DAY_LENGTH = 86_400_000;
/**
 * Used as today if the prompt gives no date. It is in a leap year, so that 29 February can be
 * parsed.
 */
const ANY_DAY = Date.UTC(2024, 5, 15) / DAY_LENGTH;
const MONTH = String.raw`\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b`;
export const MONTH_NAME = new RegExp(MONTH, 'i');
const WRITTEN_DATE = new RegExp(String.raw`${MONTH}.*\b\d{4}\b`, 'i');
const DATE_WORD = new RegExp(
  String.raw`${MONTH}(?<!may(?= [a-z]))|\b(?:\w{2,6}day|mon|tues?|wed|thur?s?|fri|ago|tomorrow|tonight|within|this morning|end of th\w+ month|(?:in|another) \w+ (?:days?|weeks?|months?|years?)|(?:day|week|month|year)s? (?:left|away|to go)|(?:last|next) (?:\d+|night|week|month|year)|\d\d?(?:st|nd|rd|th)|\d{4}-\d\d)\b`,
  'gi',
);
/** Matches a sequence of words that can be part of a date. */
const DATE_PHRASE = new RegExp(
  String.raw`(?:(?:${MONTH}|\b(?:\d[\w:/]{0,12}|\w{0,6}days?|mon|tues?|wed|thur?s?|fri|tomorrow|(?:to)?night|morning|(?:minute|hour|week|month|year)s?|within|this|last|past|next|the|of|to|an?|few|couple|one|two|three|four|five|six|seven|eight|nine|ten|twelve)\b)[ ,.-]{0,2}){1,12}`,
  'gi',
);
const NAMES_MONTH = new RegExp(String.raw`${MONTH}|\d-\d\d-`, 'i');
const WEEKDAY = /\b(?:mon|tues?|wed(?:nes)?|thur?s?|fri|satur|sun(?=day))(?:day)?\b/i;
const ISO_DAY = /\b(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d))?/;
const ORDINAL = /(?<=\bthe )(\d\d?)(?:st|nd|rd|th)\b(?! (?:floor|time|one|attempt))/gi;
const LENGTH = String.raw`(?:\d{1,3}|(?:an? )?[a-z]{1,7}(?: of)?) (?:minute|hour|day|week|month|year)s?`;
const FROM_TODAY = new RegExp(
  String.raw`\b(?:(?<past>${LENGTH}) ago|(?:in|another) (?<ahead>${LENGTH})|(?<left>${LENGTH}) (?:left|away|to go)|end of th(?:e|is) month)\b`,
  'gi',
);
const TODAY =
  /\b(?:(?:current|today['’]s) (?:time|date)|today|date(?=:)|now(?=:)|it is(?= now| \w+day))\b(.{6,60})/gi;

function dateOf(day: Day): Date {
  return new Date(day * DAY_LENGTH);
}

/**
 * Chrono's patterns for "2 days ago" and "2 days later" take 80 ms each to compile, so they are
 * turned off. `daysFromTodayIn` rewrites such phrases as "-2 days".
 */
const parser = new Chrono({
  refiners: casual.refiners,
  parsers: casual.parsers.map((part) => ({
    extract: (context, match) => part.extract(context, match),
    pattern(context) {
      const pattern = part.pattern(context);
      return /\(\?:(?:ago|later)\|/.test(pattern.source) ? /$^/ : pattern;
    },
  })),
});

/**
 * Chrono works in the machine's time zone, so it is given local noon, and only the calendar fields
 * of its results are read.
 */
function parse(text: string, today: Day): ParsedResult[] {
  const date = dateOf(today);
  const noon = new Date(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), 12);
  return parser.parse(text, noon);
}

function dayOf(parts: ParsedResult['start']): Day {
  const month = (parts.get('month') ?? 1) - 1;
  return Date.UTC(parts.get('year') ?? 0, month, parts.get('day') ?? 1) / DAY_LENGTH;
}

/**
 * The first full date in a short text. `03/04/2026` is not accepted, since it can be read in two
 * ways.
 */
export function dayIn(text: string): Day | undefined {
  if (!/\d{4}/.test(text)) return undefined;
  const [, iso, time = '00:00'] = ISO_DAY.exec(text) ?? [];
  if (iso !== undefined) return Date.parse(`${iso}T${time}Z`) / DAY_LENGTH || undefined;
  if (!WRITTEN_DATE.test(text)) return undefined;
  const isFull = ({ start }: ParsedResult): boolean =>
    start.isCertain('year') && start.isCertain('day');
  const found = parse(text, ANY_DAY).find((result) => isFull(result) && /\d{4}/.test(result.text));
  return found && dayOf(found.start);
}

const todays = new LRUCache<string, Day[]>({
  max: 8,
  memoMethod: (prompt) => matchesOf(prompt, TODAY).flatMap(([, rest = '']) => dayIn(rest) ?? []),
});

// Looking up a long prompt is slow, so it is done once for each run.
const todaysOf = memoize((run: Run) => todays.memo(run.policy ?? ''));

/** Today's date, according to the agent's system prompt. */
export function todayIn(run: Run): Day | undefined {
  return todaysOf(run)[0];
}

/**
 * Builds the test for which days a relative phrase, such as "two weeks ago", can mean. The margin
 * grows with the distance from today, because people are vaguer about distant dates.
 */
function relativeCover(text: string, day: Day, today: Day): DateMention['covers'] {
  const distance = Math.abs(day - Math.floor(today));
  if (/within|(?:last|past) \d/i.test(text)) {
    const hours = /(\d+) hours?/i.exec(text)?.[1];
    const limit = hours === undefined ? distance + 1 : Number(hours) / 24;
    // If either date has no time of day, one more day is allowed.
    return (other) =>
      Math.abs(other - today) <= limit + Number([other, today].some(Number.isInteger));
  }
  if (/^(?:today|tomorrow|yesterday|tonight|this \w+ing)/i.test(text))
    return (other) => Math.floor(other) === day;
  if (/next (?:month|year)/i.test(text)) {
    const periodOf = (each: Day): string =>
      dateOf(each)
        .toISOString()
        .slice(0, /year/i.test(text) ? 4 : 7);
    return (other) => periodOf(other) === periodOf(day);
  }
  const margin = Math.max(1, distance * (/last|next|few|couple/i.test(text) ? 1 : 0.5));
  return (other) => Math.abs(Math.floor(other) - day) <= margin;
}

function mentionOf(result: ParsedResult, today: Day | undefined): DateMention[] {
  const { text, index, start: parts } = result;
  const span = { start: index, end: index + text.length };
  const date = dateOf(dayOf(parts));
  const isInMonth = (day: Day): boolean => dateOf(day).getUTCMonth() === date.getUTCMonth();
  if (/^for\b|\d\/\d|this (?:week|month|year)/i.test(text)) return [];
  if (NAMES_MONTH.test(text)) {
    if (!parts.isCertain('day'))
      return [{ ...span, covers: (day) => [day - 2, day + 2].some(isInMonth) }];
    const ends = [date, dateOf(dayOf(result.end ?? parts))].map((end) =>
      end.toISOString().slice(5, 10),
    );
    return [
      {
        ...span,
        isExact: true,
        covers: (day) => ends.includes(dateOf(day).toISOString().slice(5, 10)),
      },
    ];
  }
  // "Next Friday" is ambiguous, so only the weekday is compared.
  if (WEEKDAY.test(text))
    return [{ ...span, covers: (day) => dateOf(day).getUTCDay() === parts.get('weekday') }];
  if (today === undefined || !/^[+-]|^end|within|last|next|day|tomorrow|tonight|this/i.test(text))
    return [];
  return [{ ...span, covers: relativeCover(text, dayOf(parts), today) }];
}

/** The positions of words that may be part of a date. This is much faster than parsing. */
export function dateWordsIn(text: string): number[] {
  return matchesOf(text, DATE_WORD).map(({ index }) => index);
}

// Parsed phrases are cached, because the parser is slow and the same phrases recur.
const phrases = new LRUCache<string, DateMention[]>({ max: 2_000 });

function datesInPhrase(phrase: string, today: Day | undefined): DateMention[] {
  const key = `${today ?? ''} ${phrase}`;
  let mentions = phrases.get(key);
  mentions ??= parse(phrase, today ?? ANY_DAY).flatMap((result) => mentionOf(result, today));
  phrases.set(key, mentions);
  return mentions;
}

/** Days that are counted from today: "two days ago", "in two weeks" or "two weeks left". */
function daysFromTodayIn(text: string, today: Day | undefined): DateMention[] {
  return matchesOf(text, FROM_TODAY).flatMap(({ 0: whole, index, groups = {} }) => {
    const length = groups.past ?? groups.ahead ?? groups.left;
    const phrase = length ? `${groups.past ? '-' : '+'}${length}` : 'end of the month';
    const span = { start: index, end: index + whole.length };
    return datesInPhrase(phrase, today).map(({ covers }) => ({ ...span, covers }));
  });
}

export function datesIn(text: string, today: Day | undefined): DateMention[] {
  const mentions = matchesOf(text, DATE_PHRASE)
    .filter(([phrase]) => dateWordsIn(phrase).length > 0)
    .flatMap(({ 0: phrase, index }) =>
      datesInPhrase(phrase, today).map((mention) => ({
        ...mention,
        start: index + mention.start,
        end: index + mention.end,
      })),
    );
  if (mentions.some(({ isExact }) => isExact)) return mentions;
  const ordinals = matchesOf(text, ORDINAL).map(({ 0: whole, 1: number, index }) => ({
    start: index,
    end: index + whole.length,
    covers: (day: Day) => dateOf(day).getUTCDate() === Number(number),
  }));
  return [...mentions, ...ordinals, ...daysFromTodayIn(text, today)];
}

export function weekdayOf(day: Day): string {
  const names = ['Sun', 'Mon', 'Tues', 'Wednes', 'Thurs', 'Fri', 'Satur'];
  return `${names[dateOf(day).getUTCDay()] ?? ''}day`;
}
