import { matchesOf } from '../../transcript/text';
import { findQuote } from '../quotes';
import { PLACEHOLDER_NAME, type Kind } from './candidate';
import { Masker } from './masker';
import { keyOf, type PersonalValue } from './personal-data';

const NAME = PLACEHOLDER_NAME.source;
/** Models sometimes drop the brackets, or escape them as Markdown. */
export const PLACEHOLDER = new RegExp(String.raw`(\\?\[${NAME}\\?\]|\b${NAME}\b)`);
/** These limit how many combinations of spellings are tried when a quote is restored. */
const MOST_SPELLINGS = 12;
const MOST_READINGS = 4;
const CONTEXT_LENGTH = 12;

/** The quotes that occur in `source`, with exact matches first. */
function foundIn(source: string, quotes: readonly string[]): string[] {
  const exact = quotes.filter((quote) => source.includes(quote));
  return [
    ...exact,
    ...quotes.filter((quote) => !exact.includes(quote) && findQuote(source, quote)),
  ];
}

/** Replaces personal data with placeholders, numbered in order of appearance, and puts it back. */
export class Placeholders extends Masker {
  private readonly names = new Map<string, string>();
  private readonly spellings = new Map<string, Set<string>>();
  private readonly counts = new Map<Kind, number>();

  /** Whether a text has a placeholder that was not issued here, and was not in the log. */
  hasUnknown(text: string): boolean {
    return matchesOf(text, PLACEHOLDER_NAME).some(
      ([name]) => !this.spellings.has(name) && !this.data.namesInUse.has(name),
    );
  }

  /**
   * Puts the real values back in a model's own text. If a value has several spellings, it prefers
   * the one that follows the same words in `source`.
   */
  restore(text: string, source: string): string {
    return this.choicesIn(text).reduce((restored, choices) => {
      const context = restored.slice(-CONTEXT_LENGTH);
      const choice =
        choices.length === 1
          ? choices[0]
          : (choices.find((each) => source.includes(context + each)) ??
            choices.find((each) => source.includes(each)));
      return restored + (choice ?? choices[0] ?? '');
    }, '');
  }

  /**
   * Puts the real values back in a quote, choosing spellings that make the quote occur in `source`
   * if possible.
   */
  restoreQuote(quote: string, source: string): string {
    const parts = this.choicesIn(quote);
    if (parts.every((choices) => choices.length === 1)) return parts.flat().join('');
    let readings = [''];
    for (const choices of parts) {
      const longer = readings.flatMap((reading) => choices.map((choice) => reading + choice));
      readings = longer.length === 1 ? longer : foundIn(source, longer).slice(0, MOST_READINGS);
    }
    return readings[0] ?? this.restore(quote, source);
  }

  /**
   * Splits a text at its placeholders, and lists the possible spellings of each part. The longest
   * spelling comes first, since it may contain a shorter one.
   */
  private choicesIn(text: string): string[][] {
    return text.split(PLACEHOLDER).map((part, position) => {
      const spellings = position % 2 === 1 && this.spellings.get(part.replace(/\W/g, ''));
      return spellings ? [...spellings].sort((a, b) => b.length - a.length) : [part];
    });
  }

  protected replacementFor(value: PersonalValue, spelling: string): string {
    const name = this.names.get(keyOf(value)) ?? this.nextName(value.kind);
    this.names.set(keyOf(value), name);
    const spellings = this.spellings.get(name) ?? new Set();
    if (spellings.size < MOST_SPELLINGS) this.spellings.set(name, spellings.add(spelling));
    return `[${name}]`;
  }

  private nextName(kind: Kind): string {
    let count = this.counts.get(kind) ?? 0;
    do count++;
    while (this.data.namesInUse.has(`${kind}_${count}`));
    this.counts.set(kind, count);
    return `${kind}_${count}`;
  }
}
