import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ByteRange } from './boundary-scanner';
import type { FileHandle } from './file-handle';
import { SourceFile } from './source-file';

export type Append = (data: Uint8Array | string) => ByteRange;

/** Part of an open file. Threads share file descriptors, so any thread can read it. */
export interface FilePart extends ByteRange {
  descriptor: number;
}

interface TemporaryFile {
  descriptor: number;
  size: number;
  /** How many of its parts are open. */
  users: number;
}

/** Small contents share a file up to this size, so that thousands of logs need few open files. */
const FULL_BYTES = 32 * 2 ** 20;

/** The files that have room, and that nothing is being written to. */
const available = new Set<TemporaryFile>();

function create(): TemporaryFile {
  const path = join(tmpdir(), `untold-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  // The name is removed at once, so the system deletes the file when it is closed, even if the
  // process is killed.
  unlinkSync(path);
  return { descriptor, size: 0, users: 0 };
}

function release(file: TemporaryFile): void {
  if (--file.users > 0) return;
  available.delete(file);
  closeSync(file.descriptor);
}

export function openPart(
  { descriptor, start, end }: FilePart,
  close: FileHandle['close'] = () => undefined,
): SourceFile {
  return new SourceFile({
    read: (buffer, position) => readSync(descriptor, buffer, 0, buffer.length, start + position),
    stat: () => ({ size: end - start, mtimeMs: 0 }),
    close,
  });
}

/**
 * Writes to a private temporary file, so that unpacked or regrouped data can be read by byte range.
 */
export async function writeTemporaryFile(
  fill: (append: Append) => Promise<void> | void,
): Promise<{ file: SourceFile; part: FilePart }> {
  const [file = create()] = available;
  const { descriptor, size: start } = file;
  available.delete(file);
  file.users++;
  try {
    await fill((data) => {
      writeFileSync(descriptor, data);
      return { start: file.size - start, end: (file.size += Buffer.byteLength(data)) - start };
    });
  } catch (error) {
    release(file);
    throw error;
  }
  if (file.size < FULL_BYTES) available.add(file);
  const part = { descriptor, start, end: file.size };
  return { file: openPart(part, () => release(file)), part };
}
