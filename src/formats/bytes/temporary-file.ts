import { randomUUID } from 'node:crypto';
import { closeSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ByteRange } from './boundary-scanner';
import { SourceFile } from './source-file';

type Append = (data: Uint8Array | string) => ByteRange;

/** Fills a private temporary file, so that what is unpacked or regrouped can be read by byte range. */
export async function writeTemporaryFile(
  fill: (append: Append) => Promise<void> | void,
): Promise<SourceFile> {
  const path = join(tmpdir(), `untold-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  // The name is removed at once, so the system deletes the file when it is closed, even if the
  // process is killed.
  unlinkSync(path);
  let size = 0;
  try {
    await fill((data) => {
      writeFileSync(descriptor, data);
      return { start: size, end: (size += Buffer.byteLength(data)) };
    });
    return new SourceFile(descriptor);
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}
