import { closes, COMMA, OPEN_BRACKET, opens, StructureScanner } from './structure-scanner';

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
  /**
   * Present if the document stops being JSON, or ends too soon. The pieces before that point are
   * still valid.
   */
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

/**
 * Finds where runs begin and end without parsing them. It only tracks strings and depth, and cuts
 * at commas; `JSON.parse` validates each piece later.
 */
export class BoundaryScanner {
  private readonly result: ScanResult = { pieces: [], listKey: undefined, fault: undefined };
  private readonly scanner: StructureScanner;
  private root = { start: 0, isArray: false, firstPiece: 0 };
  private inList = false;
  private pieceStart: number | undefined;

  /** @param listKeyAt Given the text from a member's start to its `[`, the key if it lists runs. */
  constructor(
    offset: number,
    private readonly listKeyAt: (memberHead: ByteRange) => string | undefined,
  ) {
    this.scanner = new StructureScanner(offset, (byte, at) => this.cutAround(byte, at));
    this.scanner.visitedDepth = 2;
  }

  push(chunk: Buffer): void {
    if (!this.result.fault) this.scanner.push(chunk);
  }

  finish(): ScanResult {
    const { depth, offset } = this.scanner;
    if (depth > 0 && !this.result.fault) {
      // The last piece may be whole, with only the closing brackets missing.
      this.cut(offset);
      this.result.fault = { offset, kind: 'truncated' };
    }
    return this.result;
  }

  private cutAround(byte: number, offset: number): void {
    if (this.result.fault) return;
    const { depth } = this.scanner;
    if (depth === 0) {
      // A second document is refused after one with a list of runs, because its runs would be read
      // with the first one's header.
      if (opens(byte) && this.result.listKey === undefined) this.openRoot(byte, offset);
      else this.result.fault = { offset, kind: 'stray-text' };
    } else if (depth === (this.inList ? 2 : 1)) {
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
