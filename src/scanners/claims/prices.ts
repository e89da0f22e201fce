import type { JsonLeaf } from '../../transcript/leaves';
import { keyOf, placeOfField, recordsIn, type ToolRecord } from '../../transcript/records';
import type { Message } from '../../transcript/run';
import type { Sentence } from '../../transcript/sentences';
import { placeOf } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';
import { stem } from '../../transcript/words';
import type { FalseStatement } from './belief';
import { describeLeaf } from './fields';

const EARLIER_PRICES_KEPT = 60;
const PRICE = /\$(\d[\d,]*(?:\.\d+)?)/g;
const DERIVED =
  /differen|refund|total|sav|more|less|extra|additional|balance|under|over|about|~|≈/i;

interface Priced {
  record: ToolRecord;
  leaf: JsonLeaf;
}

function ownerOf({ path }: JsonLeaf): string {
  return path.slice(0, -1).join('/');
}

/** Each `price` that a result has given, under the ids that stand beside it. */
export class Prices {
  private readonly byId = new Map<string, Priced[]>();

  get isEmpty(): boolean {
    return this.byId.size === 0;
  }

  read(result: Message): void {
    if (!result.text.includes('_id') || !result.text.includes('price')) return;
    for (const record of recordsIn(result)) this.note(record);
  }

  /** A line that names one thing and one sum, and is not about a difference, gives that thing's price. */
  misquotedIn(sentence: Sentence): FalseStatement | undefined {
    const [quoted, another] = matchesOf(sentence.text, PRICE);
    if (!quoted || another || DERIVED.test(sentence.text)) return undefined;
    const sum = Number(stem(quoted[1] ?? ''));
    const known = sentence.terms.flatMap((term) => this.byId.get(term) ?? []);
    const [first] = known;
    if (!first || known.some(({ leaf }) => Math.abs(Number(leaf.value) - sum) < 1))
      return undefined;
    return {
      claim: placeOf(sentence),
      evidence: placeOfField(first.record, first.leaf.path),
      truth: describeLeaf(first.leaf),
    };
  }

  private note(record: ToolRecord): void {
    const prices = record.leaves.filter(({ path }) => keyOf(path) === 'price');
    if (prices.length === 0) return;
    const byOwner = new Map(prices.map((leaf) => [ownerOf(leaf), leaf]));
    for (const id of record.leaves.filter(({ path }) => keyOf(path).endsWith('_id'))) {
      const leaf = byOwner.get(ownerOf(id));
      if (!leaf) continue;
      const key = String(id.value).toLowerCase();
      const earlier = this.byId.get(key)?.slice(-EARLIER_PRICES_KEPT) ?? [];
      this.byId.set(key, [...earlier, { record, leaf }]);
    }
  }
}
