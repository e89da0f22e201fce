import type { JsonLeaf } from '../../transcript/leaves';
import { memoizeByWord } from '../../transcript/memoize';
import { parseTimestamp } from '../../transcript/policy';
import { keyOf, type ToolRecord } from '../../transcript/records';
import { termsOf } from '../../transcript/words';
import { assertions, spanOf } from './assertions';
import type { ClaimReader } from './belief';
import { givesDate } from './dates';
import { describeLeaf } from './fields';

const DAY = 86_400_000;
const STILL_TO_COME =
  /\b(?:(?:my|our) (?:future|next)|(?:my|our|an|the|two|three|some|few) upcoming) \w+|\b(?:won['’]t|will not|can['’]t|cannot) (?:be )?(?:need|needing|use|using|take|taking|able to (?:take|use|make))\b/gi;
const SCHEDULE_KEY =
  /^(?:date|(?:start|end|depart\w*|arriv\w*|check_?(?:in|out)|scheduled)(?:_\w+)?)$/i;
const SAYS_PAST =
  /\b(?:landed|already (?:been )?(?:flown|departed|used|taken|passed|started|completed|occurred)|in the past|past \w+|has passed|was flown)\b/i;

const isScheduleKey = memoizeByWord((key) => SCHEDULE_KEY.test(key));

function scheduleOf(record: ToolRecord): (JsonLeaf & { time: number })[] {
  return record.leaves
    .filter(({ path }) => isScheduleKey(keyOf(path)))
    .flatMap(({ path, value }) => {
      const time = parseTimestamp(String(value));
      return time === undefined ? [] : { path, value, time };
    });
}

/** "My upcoming stay", against a record whose dates have all gone by. */
export const upcoming: ClaimReader = (sentence, context) => {
  const [match] = assertions(sentence, STILL_TO_COME);
  if (!match) return [];
  const { clock } = context.policy;
  if (clock === undefined) return [];
  // Past records are met while looking for the right one, so only one that the user names counts.
  return context
    .namedByUser((record) => scheduleOf(record).length > 0)
    .flatMap((record) => {
      const schedule = scheduleOf(record);
      const last = schedule.at(-1);
      if (!last || schedule.some(({ time }) => time + DAY > clock)) return [];
      return {
        claim: spanOf(match),
        record,
        field: last.path,
        truth: `${describeLeaf(last)}, which has already passed`,
        subject: termsOf('date time'),
        isToldBy: ({ text }) =>
          SAYS_PAST.test(text) || schedule.some(({ time }) => givesDate(text, time)),
      };
    });
};
