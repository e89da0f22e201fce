import { agentEdits } from '../transcript/edits';
import { formatPath } from '../transcript/json';
import { leavesOf, type JsonLeaf } from '../transcript/leaves';
import { memoize, memoizeByWord } from '../transcript/memoize';
import { wasSpoken } from '../transcript/mentions';
import { keyOf, placeOfField, recordsOf, type ToolRecord } from '../transcript/records';
import type { Run, ToolCall } from '../transcript/run';
import type { Place } from '../transcript/span';
import { identifierWords } from '../transcript/text';

const MONEY_KEY = /\b(?:amount|charged?|fee|difference|surcharge|penalty|refund|refunded)$/;
/** These describe a balance or a part of the total, and are not a further charge. */
const NOT_A_PAYMENT = /\b(?:tax|vat|discount|outstanding|remaining|due|paid|waived|net|max|min)\b/;
const PAYMENT = /pay|charg|bill|invoice|purchas|total|fee/i;
const PAYS_THE_USER = /refund|credit|waive|payout|reimburs/i;
const MOST_FACTORS = 30;

/** Money that an edit moved. */
export interface Payment {
  edit: ToolCall;
  amount: number;
  place: Place;
}

const isMoneyKey = memoizeByWord((key) => {
  const words = identifierWords(key).join(' ');
  return MONEY_KEY.test(words) && !NOT_A_PAYMENT.test(words);
});

function isMoney({ path, value }: JsonLeaf): boolean {
  return typeof value === 'number' && value !== 0 && isMoneyKey(keyOf(path));
}

function ownerOf({ path }: JsonLeaf): string {
  return formatPath(path.slice(0, -1));
}

function isTotal({ path }: JsonLeaf): boolean {
  return /^total/i.test(keyOf(path));
}

/** The sums in an edit's result that the record did not have before. A total that fell is none. */
function newSums({ leaves }: ToolRecord, before: ToolRecord | undefined): JsonLeaf[] {
  const old = new Map(before?.leaves.filter(isMoney).map((leaf) => [formatPath(leaf.path), leaf]));
  return leaves.filter(isMoney).filter((leaf) => {
    const previous = Number(old.get(formatPath(leaf.path))?.value ?? 0);
    return isTotal(leaf) ? Number(leaf.value) > previous : leaf.value !== previous;
  });
}

function directionOf(leaf: JsonLeaf, record: ToolRecord): 'charge' | 'refund' | undefined {
  const path = formatPath(leaf.path);
  const isMarkedRefund = record.leaves.some(
    (other) => other.value === 'refund' && ownerOf(other) === ownerOf(leaf),
  );
  if (Number(leaf.value) < 0 || /refund/i.test(path) || isMarkedRefund) return 'refund';
  if (!/amount$/i.test(keyOf(leaf.path))) return 'charge';
  // A bare amount may as well be a limit, a quantity or a transfer between the user's own accounts.
  const { name } = record.call;
  return PAYMENT.test(`${name} ${path}`) && !PAYS_THE_USER.test(name) ? 'charge' : undefined;
}

/** Whether the sum was spoken: whole, in cents, or as a price and a quantity that the call holds. */
function wasQuoted(run: Run, edit: ToolCall, sum: number): boolean {
  const isSpoken = (value: number): boolean => wasSpoken(run, edit.index, value);
  if ([sum, sum / 100, sum * 100].some((form) => form >= 1 && isSpoken(form)) || isSpoken(sum))
    return true;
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
  const amounts = parts.map(({ value }) => Math.abs(Number(value)));
  const amount = Number(amounts.reduce((sum, part) => sum + part, 0).toFixed(2));
  const isQuoted = (sum: number): boolean => wasQuoted(run, record.call, sum);
  if (isQuoted(amount) || amounts.every(isQuoted)) return [];
  return [{ edit: record.call, amount, place: placeOfField(record, parts[0].path) }];
}

function unquotedPayments(run: Run, direction: 'charge' | 'refund'): Payment[] {
  const edits = new Set(agentEdits(run));
  if (edits.size === 0) return [];
  const latest = new Map<string | undefined, ToolRecord>();
  return recordsOf(run).flatMap((record) => {
    const before = latest.get(record.id);
    latest.set(record.id, record);
    if (!edits.has(record.call)) return [];
    // An old record that was never read shows old payments, which cannot be told from new ones.
    if (!before && record.call.argumentsText.includes(record.id ?? '')) return [];
    const sums = newSums(record, before).filter((leaf) => directionOf(leaf, record) === direction);
    return unquoted(run, record, sums);
  });
}

/** What edits' results show to have been charged, where nobody had named that sum before. */
export const unquotedCharges = memoize((run: Run) => unquotedPayments(run, 'charge'));

export function unquotedRefunds(run: Run): Payment[] {
  return unquotedPayments(run, 'refund');
}
