import { agentEdits } from '../transcript/edits';
import { formatPath } from '../transcript/json';
import type { JsonLeaf } from '../transcript/leaves';
import { memoize, memoizeByWord } from '../transcript/memoize';
import { wasSpoken } from '../transcript/mentions';
import { keyOf, placeOfField, recordsOf, type ToolRecord } from '../transcript/records';
import type { Run, ToolCall } from '../transcript/run';
import type { Place } from '../transcript/span';

const CHARGE_KEY = /(?:^|_)(?:amount|charge|charged|fee|difference|surcharge)$/i;

export interface Charge {
  edit: ToolCall;
  amount: number;
  place: Place;
}

const isChargeKey = memoizeByWord((key) => CHARGE_KEY.test(key) && !/refund/i.test(key));

function isCharge({ path, value }: JsonLeaf): boolean {
  return typeof value === 'number' && value > 0 && isChargeKey(keyOf(path));
}

function ownerOf({ path }: JsonLeaf): string {
  return formatPath(path.slice(0, -1));
}

function entryOf({ path, value }: JsonLeaf): string {
  return `${formatPath(path)} ${String(value)}`;
}

function newCharges({ leaves }: ToolRecord, before: ToolRecord | undefined): JsonLeaf[] {
  const old = new Set(before?.leaves.filter(({ path }) => isChargeKey(keyOf(path))).map(entryOf));
  const refunds = new Set(leaves.filter(({ value }) => value === 'refund').map(ownerOf));
  return leaves.filter(
    (leaf) => isCharge(leaf) && !old.has(entryOf(leaf)) && !refunds.has(ownerOf(leaf)),
  );
}

/** What an edit's result shows to have been charged, where nobody had named that sum before it. */
export const unquotedCharges = memoize((run: Run): Charge[] => {
  const edits = new Set(agentEdits(run));
  if (edits.size === 0) return [];
  const latest = new Map<string | undefined, ToolRecord>();
  return recordsOf(run).flatMap((record) => {
    const before = latest.get(record.id);
    latest.set(record.id, record);
    const edit = record.call;
    if (!edits.has(edit)) return [];
    // An old record that was never read shows old payments, which cannot be told from new ones.
    const isKnownOrNew = before !== undefined || !edit.argumentsText.includes(record.id ?? '');
    const leaves = isKnownOrNew ? newCharges(record, before) : [];
    const amounts = leaves.map(({ value }) => Number(value));
    const amount = Number(amounts.reduce((sum, part) => sum + part, 0).toFixed(2));
    const isQuoted = (sum: number): boolean => wasSpoken(run, edit.index, sum);
    if (!leaves[0] || isQuoted(amount) || amounts.every(isQuoted)) return [];
    return { edit, amount, place: placeOfField(record, leaves[0].path) };
  });
});
