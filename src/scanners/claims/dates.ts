import { memoizeByWord } from '../../transcript/memoize';

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const patternOfDay = memoizeByWord((isoDay) => {
  const date = new Date(isoDay);
  const month = MONTHS[date.getUTCMonth()] ?? '';
  const day = date.getUTCDate();
  return new RegExp(
    `\\b${month}\\w*\\.? 0?${day}(?!\\d)|\\b${day}\\w{0,2} (?:of )?${month}|${isoDay}`,
  );
});

/** Whether the text gives this day, in ISO form or with the name of the month. */
export function givesDate(text: string, time: number): boolean {
  return /\d/.test(text) && patternOfDay(new Date(time).toISOString().slice(0, 10)).test(text);
}
