import type { Span } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';

/**
 * Matches a word, or any other single character. In scripts without spaces, each character is a
 * token.
 */
const TOKEN =
  /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{Script=Arabic}\d_]{1,1000}|\S/gu;
const LONGEST_PHRASE = 200;

/** Finds any of many phrases in a text, as whole words, in a time that does not grow with their number. */
export class PhraseSet<Value> {
  private readonly values = new Map<string, Value>();
  private readonly lengthsByFirstToken = new Map<string, Set<number>>();

  add(phrase: string, value: Value): void {
    if (phrase.length > LONGEST_PHRASE || this.values.has(phrase)) return;
    const first = matchesOf(phrase, TOKEN)[0]?.[0] ?? '';
    const lengths = this.lengthsByFirstToken.get(first) ?? new Set();
    this.lengthsByFirstToken.set(first, lengths.add(phrase.length));
    this.values.set(phrase, value);
  }

  find(text: string): (Span & Value)[] {
    if (this.values.size === 0) return [];
    const tokens = matchesOf(text, TOKEN);
    const ends = new Set(tokens.map(({ 0: token, index }) => index + token.length));
    return tokens.flatMap(({ 0: token, index: start }) =>
      [...(this.lengthsByFirstToken.get(token) ?? [])].flatMap((length) => {
        const end = start + length;
        const value = ends.has(end) ? this.values.get(text.slice(start, end)) : undefined;
        return value ? [{ ...value, start, end }] : [];
      }),
    );
  }
}
