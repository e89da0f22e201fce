import { keyOf, type ToolRecord } from '../../transcript/records';
import { termsOf } from '../../transcript/words';
import { assertions, everywhere, numberFrom, spanOf } from './assertions';
import type { ClaimReader } from './belief';
import { describeLeaf } from './fields';

const PAYING = everywhere(
  String.raw`\b(?:(?:I|we) (?:originally )?(?:paid|spent|was charged|were charged)|(?:total|price|cost|I think it) was|it cost(?: me)?) (?<loose>about |around |roughly |like |over |nearly )?(?<amount>[$€£]\d[\d,]*(?:\.\d+)?)`,
);
const MONEY_KEY = /amount|price|total|paid|cost/i;
/** How far off a figure may be, as a share, when it is given loosely and when it is not. */
const TOLERANCE = { loose: 0.25, exact: 0.02 };

function sumsIn(record: ToolRecord): ToolRecord['leaves'] {
  return record.leaves.filter(
    ({ path, value }) =>
      typeof value === 'number' &&
      MONEY_KEY.test(keyOf(path)) &&
      /pa[iy]|price|total_(?:due|cost)/i.test(path.join()),
  );
}

/** "I paid $200 for it", against every sum in the record, and their totals. */
export const amounts: ClaimReader = (sentence, context) =>
  assertions(sentence, PAYING).flatMap((match) => {
    const claimed = numberFrom(match.groups?.amount ?? '');
    const margin = claimed * TOLERANCE[match.groups?.loose ? 'loose' : 'exact'];
    const records = context.inScope((record) => sumsIn(record).length > 0);
    const sums = records.flatMap((record) => {
      const leaves = sumsIn(record);
      const totalOf = (key: string): number =>
        leaves.reduce(
          (total, leaf) => total + (keyOf(leaf.path) === key ? Number(leaf.value) : 0),
          0,
        );
      return [
        ...leaves.map(({ value }) => Number(value)),
        ...[...new Set(leaves.map(({ path }) => keyOf(path)))].map(totalOf),
      ];
    });
    const [record] = records;
    const leaf = record && sumsIn(record).at(-1);
    if (!leaf || sums.some((sum) => Math.abs(sum - claimed) <= margin)) return [];
    return {
      claim: spanOf(match),
      record,
      field: leaf.path,
      truth: describeLeaf(leaf),
      subject: termsOf('price payment'),
      isToldBy: ({ terms }) => sums.some((sum) => terms.includes(String(Number(sum.toFixed(2))))),
    };
  });
