import { matchesOf } from '../transcript/text';

/** Shorter numbers turn up by chance, in lists and dates. An amount of money is checked at any length. */
const FEWEST_DIGITS = 3;
const LAST_DIGITS_OF_A_CARD = 4;

const SPACED_NUMBER = String.raw`\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)?`;
const WORD = new RegExp(String.raw`[$€£]?(?:${SPACED_NUMBER}|[a-z\d]+(?:[.,]\d+)*)`, 'gi');
const NUMBER = new RegExp(String.raw`${SPACED_NUMBER}|\d+(?:[.,]\d+)*`, 'g');
/** A number, with any sign of a currency before it, and any short unit or ordinal ending after it. */
const QUANTITY = /^[$€£]?([\d.,\s]+)[a-z]{0,3}$/i;
const YEAR = /^(?:19|20)\d\d$/;

/** The possible values of a written number, read with a decimal point and with a decimal comma. */
function readingsOf(written: string): number[] {
  const digits = written.replace(/\s/g, '');
  const spellings = [digits.replaceAll(',', ''), digits.replaceAll('.', '').replace(',', '.')];
  return spellings.map(Number).filter(Number.isFinite);
}

export function rounded(value: number): number {
  return Math.abs(Number(value.toFixed(2)));
}

/** The numbers that a value may stand for. The list is empty for an identifier. */
export function numbersOf(value: string): number[] {
  const number = QUANTITY.exec(value)?.[1];
  return number === undefined ? [] : readingsOf(number).map(rounded);
}

function isSpecific(word: string): boolean {
  if (!/\d/.test(word) || YEAR.test(word)) return false;
  const number = QUANTITY.exec(word)?.[1];
  return number === undefined || number.length >= FEWEST_DIGITS || /^[$€£]/.test(word);
}

/** The amounts, longer numbers and identifiers in a text, each once. */
export function valuesIn(text: string): string[] {
  return [...new Set(matchesOf(text, WORD).map(([word]) => word))].filter(isSpecific);
}

/** The values that some texts hold, however they are written there. */
export class KnownValues {
  private text = '';
  private readonly numbers = new Set<number>();
  private readonly endings = new Set<string>();

  constructor(texts: readonly string[]) {
    this.read(texts.join('\n'));
  }

  read(text: string): void {
    this.text += `${text.toLowerCase()}\n`;
    for (const [written] of matchesOf(text, NUMBER)) {
      // A comma or a space may also stand between two numbers.
      for (const part of [written, ...written.split(/[,\s]/)])
        for (const reading of readingsOf(part)) this.add(reading);
      this.endings.add(written.slice(-LAST_DIGITS_OF_A_CARD));
    }
  }

  add(number: number): void {
    this.numbers.add(rounded(number));
  }

  has(value: string): boolean {
    const numbers = numbersOf(value);
    if (numbers.length === 0) return this.text.includes(value.toLowerCase());
    // Records often keep money in cents.
    const isKnown = (number: number): boolean =>
      this.numbers.has(number) || this.numbers.has(rounded(number * 100));
    return numbers.some(isKnown) || this.endings.has(value) || this.hasEachPart(value);
  }

  /**
   * Whether a value splits into parts that are all known, as a dotted date or several numbers in a
   * row may.
   */
  private hasEachPart(value: string): boolean {
    const parts = value.split(/\s|\.(?=\d+\.)|(?<=\.\d+)\./);
    return parts.length > 1 && parts.every((part) => !isSpecific(part) || this.has(part));
  }
}
