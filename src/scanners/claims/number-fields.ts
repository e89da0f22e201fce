import { isIdKey } from '../../transcript/records';
import { stem } from '../../transcript/words';
import { nameOf, type Field } from './fields';
import { PRICE, termSet } from './naming';
import { fieldsWhere } from './surroundings';

// This file reads the numbers that records hold: their values, units and kinds.

const STORED = /^-?([$€£¥₹]|[A-Z]{3} )?-?(\d[\d,]*(?:\.\d+)?) ?(%|[A-Za-z]+)?(?:$|[ /][^\dA-Z])/;
export const MINOR_UNITS = /cents|pence|minor/i;

/** Larger numbers are taken to be ids or phone numbers. */
const LARGEST_QUANTITY = 1e8;

export const BALANCE = termSet(
  'balance remain left credit owe due outstanding arrears available unused',
);
const OTHER_MONEY = termSet('deposit refund tax gross net');
export const DAYS_IN = new Map(
  Object.entries({ hour: 1 / 24, day: 1, week: 7, month: 30, year: 360 }).map(([unit, days]) => [
    stem(unit),
    days,
  ]),
);

/**
 * A field's number without its sign, with cents converted to whole units. For a list, it is the
 * length.
 */
export function numberIn({ key, value }: Field): number | undefined {
  if (Array.isArray(value)) return value.length;
  const figure = typeof value === 'string' ? STORED.exec(value)?.[2]?.replaceAll(',', '') : value;
  if (figure === undefined || figure === null || typeof figure === 'boolean') return undefined;
  return Math.abs(Number(figure)) / (MINOR_UNITS.test(key) ? 100 : 1);
}

/** The unit that is written beside a stored number, such as `kg`. */
export function unitOf({ value }: Field): string {
  const unit = typeof value === 'string' ? STORED.exec(value)?.[3] : undefined;
  return unit === '%' ? 'percent' : stem(unit?.toLowerCase() ?? '');
}

export function holdsMoney(field: Field): boolean {
  const { key, value } = field;
  if (
    MINOR_UNITS.test(key) ||
    /usd|gbp|eur$/i.test(key) ||
    (typeof value === 'string' && /[$€£¥₹]|\.\d\d$/.test(value))
  )
    return true;
  const name = nameOf(field);
  const last = name.at(-1) ?? '';
  if (Array.isArray(value) || (DAYS_IN.has(last) && key.endsWith('s'))) return false;
  return (
    BALANCE.has(last) ||
    PRICE.has(last) ||
    name.some((term) => OTHER_MONEY.has(term) || /^(?:price|cost|fee)$/.test(term))
  );
}

export const numberFields = fieldsWhere(
  (field) => (numberIn(field) ?? Infinity) < LARGEST_QUANTITY && !isIdKey(field.key),
);

/** The number of days in the unit of time that the terms name, or NaN if they name none. */
export function daysIn(terms: readonly string[]): number {
  return terms.map((term) => DAYS_IN.get(term)).find(Boolean) ?? NaN;
}

/**
 * Converts a field's duration to the unit that the terms name. It is NaN if either has no unit of
 * time.
 */
export function inUnitOfTime(field: Field, terms: readonly string[]): number {
  const days = (numberIn(field) ?? NaN) * daysIn([...nameOf(field), unitOf(field)]);
  return days / daysIn(terms);
}

export function kindOf(terms: readonly string[]): ReadonlySet<string> | undefined {
  return [BALANCE, PRICE].find((group) => terms.some((term) => group.has(term)));
}

/**
 * Whether a field holds the kind of money that was spoken of. A price does not match a balance, nor
 * a balance a price.
 */
export function holdsSuchMoney(field: Field, said: readonly string[]): boolean {
  const kind = kindOf(said);
  return holdsMoney(field) && (!kind || kind === (kindOf(nameOf(field)) ?? kind));
}

/**
 * Numbers that a person could calculate from a field: its total over all items, and its sum,
 * difference or product with another field of the same object.
 */
export function workedOutFrom(field: Field, all: readonly Field[]): number[] {
  if (Array.isArray(field.value)) return [];
  const own = numberIn(field) ?? 0;
  const { id, record } = field.owner;
  // A record that was read twice counts once in the total.
  const isItem = ({ key, owner }: Field): boolean =>
    key === field.key && (owner.record.message === record.message || owner.id !== id);
  const withOther = (other: Field): number[] => {
    const number = numberIn(other) ?? 0;
    const sharesName = nameOf(other).some((term) => nameOf(field).includes(term));
    if (sharesName || [field, other].every(holdsMoney))
      return [own + number, Math.abs(own - number)];
    return holdsMoney(field) ? [own * number] : [];
  };
  const beside = all.filter((each) => each !== field && each.owner === field.owner);
  const total = all.filter(isItem).reduce((sum, each) => sum + (numberIn(each) ?? 0), 0);
  return [total, ...beside.flatMap(withOther)];
}

/** How many times larger one number is than the other. */
export function ratioTo(value: number, field: Field): number {
  const actual = numberIn(field) ?? 0;
  return actual === 0 || value === 0 ? 1 : Math.max(actual / value, value / actual);
}
