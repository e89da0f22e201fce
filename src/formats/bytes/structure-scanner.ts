export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
export const COMMA = 0x2c;
export const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const SPACE = 0x20;

/**
 * After this many bytes with no escape, a string is probably prose, so `indexOf` is used to jump to
 * its next quote.
 */
const PLAIN_STRETCH = 48;

export const opens = (byte: number): boolean => byte === OPEN_BRACE || byte === OPEN_BRACKET;
export const closes = (byte: number): boolean => byte === CLOSE_BRACE || byte === CLOSE_BRACKET;

/** The next quote, or the first of the backslashes before it. */
function beforeNextQuote(chunk: Buffer, from: number): number {
  const quote = chunk.indexOf(QUOTE, from);
  let position = quote === -1 ? chunk.length : quote;
  while (position > from && chunk[position - 1] === BACKSLASH) position--;
  return position;
}

/** Follows the strings and the depth of JSON text, chunk by chunk, without parsing it. */
export class StructureScanner {
  depth = 0;
  deepest = 0;
  /** `visit` is not called for bytes nested deeper than this. */
  visitedDepth = -1;
  private inString = false;
  /**
   * This is 1 if the last chunk ended in a backslash, so that the next chunk's first byte is
   * skipped.
   */
  private carry = 0;

  /**
   * @param offset Where in the file the next chunk starts.
   * @param visit Is given each byte outside strings and white space, and each opening quote, before it changes the depth.
   */
  constructor(
    public offset = 0,
    private readonly visit?: (byte: number, offset: number) => void,
  ) {}

  push(chunk: Buffer): void {
    let position = this.inString ? this.skipString(chunk, this.carry) : 0;
    const { length } = chunk;
    while (position < length) {
      const byte = chunk[position++] ?? 0;
      if (byte <= SPACE) continue;
      if (this.depth <= this.visitedDepth) this.visit?.(byte, this.offset + position - 1);
      if (byte === QUOTE) position = this.skipString(chunk, position);
      else if (opens(byte)) this.deepest = Math.max(this.deepest, ++this.depth);
      else if (closes(byte)) this.depth--;
    }
    this.carry = Math.max(0, position - chunk.length);
    this.offset += chunk.length;
  }

  private skipString(chunk: Buffer, from: number): number {
    let position = from;
    let leapAt = position + PLAIN_STRETCH;
    const { length } = chunk;
    while (position < length) {
      const byte = chunk[position++];
      if (byte === QUOTE) {
        this.inString = false;
        return position;
      }
      if (byte === BACKSLASH) leapAt = ++position + PLAIN_STRETCH;
      else if (position === leapAt) position = beforeNextQuote(chunk, position);
    }
    this.inString = true;
    return position;
  }
}
