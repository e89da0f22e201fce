import { setImmediate } from 'node:timers/promises';
import { crc32, inflateRawSync } from 'node:zlib';
import type { ByteRange } from './boundary-scanner';
import { checkExpansion } from './gzip';
import { checkRecordSize } from './json-text';
import type { SourceFile } from './source-file';

const LOCAL_HEADER = { signature: 0x04034b50, length: 30 };
const METHODS = { stored: 0, deflate: 8, zstandard: 93 };

export interface Member {
  name: string;
  /** Where its local header starts. */
  offset: number;
  method: number;
  checksum: number;
  packedSize: number;
  size: number;
}

async function membersInDirectory(file: SourceFile): Promise<Member[]> {
  const { fromRandomAccessReaderPromise, RandomAccessReader } = await import('yauzl');
  const readWhole = async (range: ByteRange): Promise<Buffer> => {
    await setImmediate();
    const bytes = file.read(range);
    if (bytes.length < range.end - range.start) throw new Error('The archive is cut off.');
    return bytes;
  };
  class Reader extends RandomAccessReader {
    override read(
      buffer: Buffer,
      offset: number,
      length: number,
      start: number,
      done: (error: Error | null) => void,
    ): void {
      readWhole({ start, end: start + length }).then((bytes) => {
        bytes.copy(buffer, offset);
        done(null);
      }, done);
    }
  }
  const options = { autoClose: false, decodeStrings: false };
  const zip = await fromRandomAccessReaderPromise(new Reader(), file.size, options);
  const members: Member[] = [];
  for await (const entry of zip.eachEntry()) {
    members.push({
      name: entry.fileNameRaw.toString(),
      offset: entry.relativeOffsetOfLocalHeader,
      method: entry.compressionMethod,
      checksum: entry.crc32,
      packedSize: entry.compressedSize,
      size: entry.uncompressedSize,
    });
  }
  return members;
}

function localHeader(
  file: SourceFile,
  offset: number,
): (Member & { dataStart: number }) | undefined {
  const nameStart = offset + LOCAL_HEADER.length;
  const header = file.read({ start: offset, end: nameStart });
  if (header.length < LOCAL_HEADER.length || header.readUInt32LE(0) !== LOCAL_HEADER.signature)
    return undefined;
  const nameEnd = nameStart + header.readUInt16LE(26);
  return {
    name: file.read({ start: nameStart, end: nameEnd }).toString(),
    offset,
    method: header.readUInt16LE(8),
    checksum: header.readUInt32LE(14),
    packedSize: header.readUInt32LE(18),
    size: header.readUInt32LE(22),
    dataStart: nameEnd + header.readUInt16LE(28),
  };
}

/** An archive that was cut off has lost its directory, but each member has a header of its own. */
function membersInOrder(file: SourceFile): Member[] {
  const members: Member[] = [];
  for (
    let next = localHeader(file, 0);
    next;
    next = localHeader(file, next.dataStart + next.packedSize)
  )
    members.push(next);
  return members;
}

/** A zip archive, whose members are unpacked one at a time. */
export class Archive {
  private constructor(
    private readonly file: SourceFile,
    /** If two members have the same name, the later one is used. */
    readonly members: ReadonlyMap<string, Member>,
    readonly isCutOff: boolean,
    private readonly unzstd: (bytes: Buffer, size: number) => Uint8Array,
  ) {}

  static async open(file: SourceFile): Promise<Archive> {
    const listed = await membersInDirectory(file).catch(() => undefined);
    const members = listed ?? membersInOrder(file);
    checkExpansion(
      file,
      members.reduce((sum, { size }) => sum + size, 0),
    );
    const decoder = new (await import('zstddec')).ZSTDDecoder();
    await decoder.init();
    const byName = new Map(members.map((member) => [member.name, member]));
    return new Archive(file, byName, !listed, (bytes, size) => decoder.decode(bytes, size));
  }

  unpack({ name, offset, method, checksum, packedSize, size }: Member): Buffer {
    checkRecordSize(Math.max(size, packedSize));
    const start = localHeader(this.file, offset)?.dataStart ?? offset;
    const bytes = this.decompress(
      this.file.read({ start, end: start + packedSize }),
      method,
      Math.max(1, size),
    );
    if (bytes.length !== size || crc32(bytes) !== checksum) throw new Error(`${name} is damaged`);
    return Buffer.from(bytes.buffer, bytes.byteOffset, size);
  }

  /** A member is never unpacked to more than the size that the archive states for it. */
  private decompress(packed: Buffer, method: number, size: number): Uint8Array {
    if (method === METHODS.stored) return packed;
    if (method === METHODS.deflate) return inflateRawSync(packed, { maxOutputLength: size });
    if (method === METHODS.zstandard) return this.unzstd(packed, size);
    throw new Error(`it is packed by zip method ${method}, and not by deflate or Zstandard`);
  }
}
