import { parseTimestamp } from '../../transcript/policy';
import type { ToolRecord } from '../../transcript/records';
import type { Sentence } from '../../transcript/sentences';
import { counted } from '../../transcript/text';
import { termsOf } from '../../transcript/words';
import {
  assertions,
  clauseBefore,
  denies,
  everywhere,
  numberFrom,
  SMALL_NUMBER,
  spanOf,
} from './assertions';
import type { ClaimContext, ClaimReader, Contradiction } from './belief';
import { givesDate } from './dates';
import { describeLeaf, leafNamed } from './fields';

const HOUR = 3_600_000;
const HOURS_IN: Record<string, number> = {
  minute: 1 / 60,
  hour: 1,
  day: 24,
  week: 168,
  month: 730,
};
const AMOUNT = String.raw`(?<amount>${SMALL_NUMBER}|an?|a few|a couple of|several)[ -](?<unit>minute|hour|day|week|month)s?`;
const CREATING = String.raw`\b(?:booked|made|ordered|placed|bought|purchased|created|reserved|signed up)\b[^.;?]{0,60}?`;
const PATTERNS = [
  String.raw`(?<bound>(?:less|more) than |under |over )?${AMOUNT} ago`,
  String.raw`(?<bound>within) (?:the )?(?:last |past )?${AMOUNT}`,
  String.raw`(?<day>yesterday|last night|today|this morning|last week)`,
].map((when) => everywhere(`${CREATING}\\b${when}\\b`));
const SAYS_WHEN = / ago|within|yesterday|last night|today|this morning|last week/i;
const DENIAL_BEFORE = /(?:\bnot|\bnever|n['’]t) (?:been )?$/i;
const CREATION_KEY = /^(?:creat|book|order|plac|purchas|reserv)\w*?_?(?:at|on|date|time)$/i;

/** The ages, in hours, that the words could loosely mean. */
function claimedAges({ groups = {} }: RegExpExecArray): [least: number, most: number] {
  const { day, bound = '', amount = '', unit = '' } = groups;
  if (day !== undefined) {
    if (/week/i.test(day)) return [48, 400];
    return [0, /yesterday|night/i.test(day) ? 48 : 24];
  }
  const vague = /^an?$/i.test(amount) ? 1 : 4;
  const hours = (numberFrom(amount) || vague) * (HOURS_IN[unit.toLowerCase()] ?? 1);
  if (/^(?:more|over)/i.test(bound)) return [hours, Infinity];
  return bound === '' ? [hours / 3, Math.max(hours * 2, hours + 12)] : [0, hours];
}

function createdAt(record: ToolRecord): number | undefined {
  return parseTimestamp(String(leafNamed(record, CREATION_KEY)?.value));
}

function describeAge(hours: number): string {
  return hours < 48 ? counted(Math.round(hours), 'hour') : counted(Math.floor(hours / 24), 'day');
}

const GIVES_AGE =
  /\b(?:more than|over|beyond|outside|past|exceed\w*|not (?:\w+ ){0,3}within)\b[^.]{0,20}\b(?:hour|day|week|window)/i;

function check(match: RegExpExecArray, clock: number, context: ClaimContext): Contradiction[] {
  const [least, most] = claimedAges(match);
  const records = context.inScope((record) => createdAt(record) !== undefined);
  const times = records.flatMap((record) => createdAt(record) ?? []);
  const ages = times.map((time) => (clock - time) / HOUR);
  const [record] = records;
  const leaf = record && leafNamed(record, CREATION_KEY);
  if (!leaf || denies(match[0]) || ages.some((age) => age >= least && age <= most)) return [];
  return [
    {
      claim: spanOf(match),
      record,
      field: leaf.path,
      truth: `${describeLeaf(leaf)}, ${describeAge(ages[0] ?? 0)} before the policy's clock`,
      subject: termsOf('hours days'),
      isToldBy: ({ text }) => times.some((time) => givesDate(text, time)) || GIVES_AGE.test(text),
    },
  ];
}

export function saysWhen({ text }: Sentence): boolean {
  return SAYS_WHEN.test(text);
}

/** "I reserved it an hour ago", against `created_at` and the time that the policy gives. */
export const elapsedTime: ClaimReader = (sentence, context) => {
  if (!saysWhen(sentence)) return [];
  const { clock } = context.policy;
  if (clock === undefined) return [];
  return assertions(sentence, ...PATTERNS)
    .filter(({ index }) => !DENIAL_BEFORE.test(clauseBefore(sentence.text, index)))
    .flatMap((match) => check(match, clock, context));
};
