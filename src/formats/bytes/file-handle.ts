import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { resolve } from 'node:path';
import { LRUCache } from 'lru-cache';

/** Where the bytes of a `SourceFile` are. */
export interface FileHandle {
  /** Reads into the buffer, and returns the number of bytes read. */
  read(buffer: Buffer, position: number): number;
  /** Undefined if the file can no longer be opened. */
  stat(): { size: number; mtimeMs: number } | undefined;
  close(): void;
}

/** The most files that each thread keeps open. A process may be allowed as few as 256. */
const MOST_OPEN = 32;

const descriptors = new LRUCache<NamedFile, number>({
  max: MOST_OPEN,
  dispose: (descriptor) => closeSync(descriptor),
});

/**
 * A file that is closed when it has not been used recently, and reopened on demand, since a folder
 * may hold thousands.
 */
export class NamedFile implements FileHandle {
  private readonly path: string;
  private isClosed = false;

  /** Throws if the file cannot be opened. */
  constructor(path: string) {
    this.path = resolve(path);
    this.descriptor();
  }

  read(buffer: Buffer, position: number): number {
    return readSync(this.descriptor(), buffer, 0, buffer.length, position);
  }

  stat(): ReturnType<FileHandle['stat']> {
    try {
      return fstatSync(this.descriptor());
    } catch {
      return undefined;
    }
  }

  close(): void {
    this.isClosed = true;
    descriptors.delete(this);
  }

  private descriptor(): number {
    const known = descriptors.get(this);
    if (known !== undefined) return known;
    if (this.isClosed) throw new Error('The log was closed.');
    const descriptor = openSync(this.path, 'r');
    descriptors.set(this, descriptor);
    return descriptor;
  }
}
