import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { messageOf } from '../../transcript/text';
import type { SourceFile } from './source-file';
import { writeTemporaryFile } from './temporary-file';

/** A file that expands more than this is refused. Real logs expand 5 to 50 times. */
const MOST_EXPANSION = 200;
const ALWAYS_ALLOWED = 64 * 2 ** 20;

export function checkExpansion(packed: SourceFile, unpackedSize: number): void {
  if (unpackedSize > ALWAYS_ALLOWED + MOST_EXPANSION * packed.size) {
    throw new Error(
      `The file unpacks to more than ${MOST_EXPANSION} times its size, which no real log does.`,
    );
  }
}

function* copiesOf(file: SourceFile): Generator<Buffer> {
  for (const chunk of file.chunks(0)) yield Buffer.from(chunk);
}

/**
 * Decompresses a file. If it is damaged or cut off, returns the part before the damage, with the
 * error's message in `fault`.
 */
export async function gunzip(
  packed: SourceFile,
): Promise<{ file: SourceFile; fault: string | undefined }> {
  let fault: string | undefined;
  const { file } = await writeTemporaryFile(async (append) => {
    // A stream that fails drops what it has buffered, so each chunk is taken as soon as it is made.
    const sink = new Writable({
      write(chunk: Buffer, _, done) {
        try {
          checkExpansion(packed, append(chunk).end);
          done();
        } catch (error) {
          done(new Error(messageOf(error)));
        }
      },
    });
    await pipeline(copiesOf(packed), createGunzip({ chunkSize: 2 ** 18 }), sink).catch(
      (error: unknown) => {
        if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
        fault = messageOf(error);
      },
    );
  });
  return { file, fault };
}
