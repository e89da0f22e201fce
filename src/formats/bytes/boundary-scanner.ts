export interface ByteRange {
  start: number;
  end: number;
}

/**
 * A part of a JSON document that can be parsed alone:
 * - `element`: an element of a top-level array, or of a list that was split;
 * - `member`: a `"key": value` pair of a top-level object;
 * - `object`: a whole top-level object that holds no split list.
 */
export interface Piece extends ByteRange {
  kind: 'element' | 'member' | 'object';
}

export interface ScanResult {
  pieces: Piece[];
  /** The key of the list that was split, if a top-level object had one. */
  listKey: string | undefined;
  /** Set if the document stops being JSON, or ends too soon. Pieces before it still hold. */
  fault: { offset: number; kind: 'truncated' | 'stray-text' } | undefined;
}

/** Where a file's records lie, before any of them is parsed. */
export interface Outline {
  records: ByteRange[];
  /** The `"key": value` pairs that stand beside the list of records. */
  header: ByteRange[];
  listKey: string | undefined;
  fault: ScanResult['fault'];
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const SPACE = 0x20;

/** After this many bytes with no escape, a string is likely prose, and worth a native search. */
const PLAIN_STRETCH = 48;

const opens = (byte: number): boolean => byte === OPEN_BRACE || byte === OPEN_BRACKET;
const closes = (byte: number): boolean => byte === CLOSE_BRACE || byte === CLOSE_BRACKET;

/** The next quote, or the first of the backslashes before it. */
function beforeNextQuote(chunk: Buffer, from: number): number {
  const quote = chunk.indexOf(QUOTE, from);
  let position = quote === -1 ? chunk.length : quote;
  while (position > from && chunk[position - 1] === BACKSLASH) position--;
  return position;
}

/**
 * Finds where runs begin and end without parsing them. It only tracks strings and depth, and cuts
 * at commas; `JSON.parse` validates each piece later.
 */
export class BoundaryScanner {
  private readonly result: ScanResult = { pieces: [], listKey: undefined, fault: undefined };
  deepest = 0;
  private depth = 0;
  private inString = false;
  /** 1 when the last chunk ended in a backslash, whose escaped byte opens the next one. */
  private carry = 0;
  private root = { start: 0, isArray: false, firstPiece: 0 };
  private inList = false;
  private pieceStart: number | undefined;

  /** @param listKeyAt Given the text from a member's start to its `[`, the key if it lists runs. */
  constructor(
    private offset: number,
    private readonly listKeyAt: (memberHead: ByteRange) => string | undefined,
  ) {}

  push(chunk: Buffer): void {
    let position = this.inString ? this.skipString(chunk, this.carry) : 0;
    while (position < chunk.length && !this.result.fault) {
      const byte = chunk[position++] ?? 0;
      if (byte <= SPACE) continue;
      if (this.depth <= 2) this.cutAround(byte, this.offset + position - 1);
      if (byte === QUOTE) position = this.skipString(chunk, position);
      else if (opens(byte)) this.deepest = Math.max(this.deepest, ++this.depth);
      else if (closes(byte)) this.depth--;
    }
    this.carry = Math.max(0, position - chunk.length);
    this.offset += chunk.length;
  }

  finish(): ScanResult {
    if (this.depth > 0 && !this.result.fault) {
      // The last piece may be whole, with only the closing brackets missing.
      this.cut(this.offset);
      this.result.fault = { offset: this.offset, kind: 'truncated' };
    }
    return this.result;
  }

  private skipString(chunk: Buffer, from: number): number {
    let position = from;
    let leapAt = position + PLAIN_STRETCH;
    while (position < chunk.length) {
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

  private cutAround(byte: number, offset: number): void {
    if (this.depth === 0) {
      // A list of runs under a header belongs to that header, so runs from a second document cannot
      // be added to it.
      if (opens(byte) && this.result.listKey === undefined) this.openRoot(byte, offset);
      else this.result.fault = { offset, kind: 'stray-text' };
    } else if (this.depth === (this.inList ? 2 : 1)) {
      if (byte === COMMA || closes(byte)) this.cut(offset);
      else this.pieceStart ??= offset;
      if (byte === OPEN_BRACKET && !this.inList && !this.root.isArray) this.splitIfRuns(offset);
      if (closes(byte) && this.inList) this.inList = false;
      else if (closes(byte)) this.closeRoot(offset);
    }
  }

  private openRoot(byte: number, start: number): void {
    this.root = { start, isArray: byte === OPEN_BRACKET, firstPiece: this.result.pieces.length };
  }

  private closeRoot(offset: number): void {
    if (this.root.isArray || this.result.listKey !== undefined) return;
    this.result.pieces.length = this.root.firstPiece;
    this.result.pieces.push({ kind: 'object', start: this.root.start, end: offset + 1 });
  }

  private splitIfRuns(offset: number): void {
    const key = this.listKeyAt({ start: this.pieceStart ?? offset, end: offset });
    if (key === undefined || this.result.listKey !== undefined) return;
    this.result.listKey = key;
    this.inList = true;
    this.pieceStart = undefined;
  }

  private cut(end: number): void {
    if (this.pieceStart === undefined) return;
    const kind = this.inList || this.root.isArray ? 'element' : 'member';
    this.result.pieces.push({ kind, start: this.pieceStart, end });
    this.pieceStart = undefined;
  }
}
