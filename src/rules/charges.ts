import { agentEdits } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import { formatPath, type JsonPath } from '../transcript/json';
import { leavesOf, type JsonLeaf } from '../transcript/leaves';
import { memoize, memoizeByWord } from '../transcript/memoize';
import { wasSpoken } from '../transcript/mentions';
import { keyOf, recordsOf, type ToolRecord } from '../transcript/records';
import type { Run, ToolCall } from '../transcript/run';
import { identifierWords } from '../transcript/text';

const MONEY_KEY = /\b(?:amount|charged?|fee|difference|surcharge|penalty|refund|refunded)$/;
/** These describe a balance or a part of the total, and are not a further charge. */
const NOT_A_PAYMENT = /\b(?:tax|vat|discount|outstanding|remaining|due|paid|waived|net|max|min)\b/;
const PAYMENT = /pay|charg|bill|invoice|purchas|total|fee/i;
const PAYS_THE_USER = /refund|credit|waive|payout|reimburs/i;
const MINOR_UNITS = ['cents', 'pence'];
const WRITTEN_SUM = /^(-?)[$€£¥₹]? ?(\d{1,3}(?:,\d{3})+|\d+)(\.\d\d?)?(?: ?[A-Z]{3})?$/;
const MOST_FACTORS = 30;

/** Money that an edit moved. */
export interface Payment {
  edit: ToolCall;
  amount: number;
  /** The record that shows the payment, and the path of its first sum. */
  record: ToolRecord;
  path: JsonPath;
}

interface EditSums {
  record: ToolRecord;
  charges: JsonLeaf[];
  refunds: JsonLeaf[];
}

const isMoneyKey = memoizeByWord((key) => {
  const words = identifierWords(key).join(' ');
  return MONEY_KEY.test(words) && !NOT_A_PAYMENT.test(words);
});

/** The sum in a field, which may be written as text, such as "$25.00". It is zero if there is none. */
function sumIn({ value }: JsonLeaf): number {
  if (typeof value !== 'string') return typeof value === 'number' ? value : 0;
  const parts = WRITTEN_SUM.exec(value)?.slice(1) ?? [];
  return Number(parts.join('').replaceAll(',', ''));
}

function isMoney(leaf: JsonLeaf): boolean {
  return isMoneyKey(keyOf(leaf.path)) && sumIn(leaf) !== 0;
}

function ownerOf({ path }: JsonLeaf): string {
  return formatPath(path.slice(0, -1));
}

function totalOf(sums: readonly JsonLeaf[]): number {
  return Number(sums.reduce((total, leaf) => total + Math.abs(sumIn(leaf)), 0).toFixed(2));
}

function isTotal({ path }: JsonLeaf): boolean {
  return /^total/i.test(keyOf(path));
}

/**
 * The sums in an edit's result that the record did not have before. A total counts only if it rose.
 */
function newSums({ leaves }: ToolRecord, before: ToolRecord | undefined): JsonLeaf[] {
  const old = new Map<string, number>();
  for (const leaf of before?.leaves.filter(isMoney) ?? []) {
    // A lookup may wrap the record in a key, such as `order`, and the edit may not, so both paths
    // are stored.
    old.set(formatPath(leaf.path.slice(1)), sumIn(leaf)).set(formatPath(leaf.path), sumIn(leaf));
  }
  return leaves.filter(isMoney).filter((leaf) => {
    const previous = old.get(formatPath(leaf.path)) ?? 0;
    return isTotal(leaf) ? sumIn(leaf) > previous : sumIn(leaf) !== previous;
  });
}

/** The paths of the entries that a field marks as refunds, as `"type": "refund"` does. */
const refundEntries = memoize(
  ({ leaves }: ToolRecord) =>
    new Set(leaves.filter(({ value }) => value === 'refund').map(ownerOf)),
);

function directionOf(leaf: JsonLeaf, record: ToolRecord): 'charge' | 'refund' | undefined {
  const path = formatPath(leaf.path);
  const isMarkedRefund = refundEntries(record).has(ownerOf(leaf));
  if (sumIn(leaf) < 0 || /refund/i.test(path) || isMarkedRefund) return 'refund';
  if (!/amount$/i.test(keyOf(leaf.path))) return 'charge';
  // A field named `amount` may be a limit, a quantity or a transfer, so it is a charge only if the
  // tool or the path mentions payment.
  const { name } = record.call;
  return PAYMENT.test(`${name} ${path}`) && !PAYS_THE_USER.test(name) ? 'charge' : undefined;
}

/**
 * Whether the sum was said before the edit: as it is, converted from or to cents, or as a price and a
 * quantity from the call.
 */
function wasQuoted(run: Run, edit: ToolCall, sum: number): boolean {
  const isSpoken = (value: number | string): boolean => wasSpoken(run, edit.index, value);
  // The sum may be in cents. Small round sums are not converted, or the 5 of "5 days" would match
  // 500.
  const fromCents = sum % 100 === 0 && sum < 1000 ? [] : [sum / 100];
  const inCents = sum < 1 ? MINOR_UNITS.map((unit) => `${Math.round(sum * 100)} ${unit}`) : [];
  if ([sum, ...fromCents, ...inCents].some(isSpoken)) return true;
  const factors = leavesOf(edit.arguments ?? {})
    .flatMap(({ value }) => (typeof value === 'number' && isSpoken(value) ? value : []))
    .slice(0, MOST_FACTORS);
  return factors.some((a) => factors.some((b) => Math.abs(a * b - sum) < 0.005));
}

function unquoted(run: Run, record: ToolRecord, sums: readonly JsonLeaf[]): Payment[] {
  // A total already includes its parts.
  const total = sums.find(isTotal);
  const parts = total ? [total] : sums;
  if (!parts[0]) return [];
  const amount = totalOf(parts);
  const isQuoted = (sum: number): boolean => wasQuoted(run, record.call, sum);
  if (isQuoted(amount) || parts.every((part) => isQuoted(totalOf([part])))) return [];
  return [{ edit: record.call, amount, record, path: parts[0].path }];
}

/** For each record in an edit's result, the sums that the edit charged and refunded. */
const sumsOfEdits = memoize((run: Run): EditSums[] => {
  const edits = new Set(agentEdits(run));
  if (edits.size === 0) return [];
  const latest = new Map<string | undefined, ToolRecord>();
  return recordsOf(run).flatMap((record) => {
    const before = latest.get(record.id);
    if (record.id !== undefined) latest.set(record.id, record);
    if (!edits.has(record.call)) return [];
    // If an existing record was never read, its old payments cannot be told from new ones, so it is
    // skipped.
    const isOld = record.id !== undefined && record.call.argumentsText.includes(record.id);
    if (isOld && !before) return [];
    const sums = groupBy(newSums(record, before), (leaf) => directionOf(leaf, record));
    const [charges, refunds] = [sums.get('charge') ?? [], sums.get('refund') ?? []];
    // Equal charges and refunds cancel out, as when a payment moves to another card.
    return totalOf(charges) === totalOf(refunds) ? [] : { record, charges, refunds };
  });
});

/** The charges in edits' results whose amount nobody had said before the edit. */
export const unquotedCharges = memoize((run: Run): Payment[] =>
  sumsOfEdits(run).flatMap(({ record, charges }) => unquoted(run, record, charges)),
);

export function unquotedRefunds(run: Run): Payment[] {
  return sumsOfEdits(run).flatMap(({ record, refunds }) => unquoted(run, record, refunds));
}
