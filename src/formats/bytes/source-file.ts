import { statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { ByteRange } from './boundary-scanner';
import { NamedFile, type FileHandle } from './file-handle';
import type { SourcePosition } from './source-map';

const CHUNK_BYTES = 1 << 20;
const NEWLINE = 0x0a;

/** Only the first byte of each character is counted, so a chunk may safely end inside a character. */
function utf16Length(bytes: Uint8Array): number {
  let length = 0;
  for (const byte of bytes) {
    if (byte >> 6 !== 0b10) length += byte >= 0xf0 ? 2 : 1;
  }
  return length;
}

/** An open file, read by byte range. Reads are synchronous: this runs in the worker. */
export class SourceFile {
  readonly size: number;
  private readonly modified: number;
  private readonly ending: number;

  static open(path: string): SourceFile {
    if (!statSync(path).isFile()) throw new Error('This is not a file. Name a log file instead.');
    return new SourceFile(new NamedFile(path));
  }

  constructor(private readonly handle: FileHandle) {
    const stats = handle.stat();
    this.size = stats?.size ?? 0;
    this.modified = stats?.mtimeMs ?? 0;
    this.ending = this.hashEnding();
  }

  /** This is equal for two openings of a file only if the file did not change between them. */
  get version(): string {
    return `${this.size} ${this.modified}`;
  }

  /** Whether the byte ranges found earlier are now wrong. They stay right if the file has only grown. */
  get isRewritten(): boolean {
    const stats = this.handle.stat();
    if (!stats) return true;
    const { size, mtimeMs } = stats;
    return mtimeMs !== this.modified && !(size > this.size && this.hashEnding() === this.ending);
  }

  read({ start, end }: ByteRange): Buffer {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, this.size) - start));
    return bytes.subarray(0, this.handle.read(bytes, start));
  }

  /** Each chunk is overwritten by the next. */
  *chunks(from: number, to = this.size): Generator<Buffer> {
    const chunk = Buffer.allocUnsafe(Math.max(0, Math.min(CHUNK_BYTES, to - from)));
    for (let start = from; start < to; start += CHUNK_BYTES) {
      const length = Math.min(CHUNK_BYTES, to - start);
      yield chunk.subarray(0, this.handle.read(chunk.subarray(0, length), start));
    }
  }

  /** Every line, without its line feed. */
  *lines(from: number): Generator<ByteRange> {
    let start = from;
    let chunkStart = from;
    for (const chunk of this.chunks(from)) {
      for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, at + 1)) {
        yield { start, end: chunkStart + at };
        start = chunkStart + at + 1;
      }
      chunkStart += chunk.length;
    }
    yield { start, end: this.size };
  }

  /** The position of each byte offset, in one pass. The offsets may come in any order. */
  positions(offsets: readonly number[]): SourcePosition[] {
    const found = new Map<number, SourcePosition>();
    let [line, column, from] = [1, 1, 0];
    for (const offset of [...new Set(offsets)].sort((a, b) => a - b)) {
      for (; from < offset; from = Math.min(offset, from + CHUNK_BYTES)) {
        const bytes = this.read({ start: from, end: Math.min(offset, from + CHUNK_BYTES) });
        let lineStart = 0;
        for (let at = bytes.indexOf(NEWLINE); at !== -1; at = bytes.indexOf(NEWLINE, at + 1)) {
          [line, column, lineStart] = [line + 1, 1, at + 1];
        }
        column += utf16Length(bytes.subarray(lineStart));
        if (from === 0 && lineStart === 0 && bytes.toString('utf8', 0, 3) === '\ufeff') column--;
      }
      found.set(offset, { line, column });
    }
    return offsets.flatMap((offset) => found.get(offset) ?? []);
  }

  close(): void {
    this.handle.close();
  }

  /**
   * A checksum of the file's last bytes. It skips the closing brackets, which move when a run is
   * appended.
   */
  private hashEnding(): number {
    return crc32(this.read({ start: Math.max(0, this.size - 4096), end: this.size - 16 }));
  }
}
