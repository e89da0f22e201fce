import { SourceFile } from './source-file';
import { writeTemporaryFile } from './temporary-file';

/** The path that stands for standard input. */
export const STANDARD_INPUT = '-';

let copy: Promise<SourceFile> | undefined;

/**
 * A copy of standard input. A pipe can be read only once, so the copy stays open until the process ends.
 * @param descriptor That of the copy, if another thread has made it.
 */
export async function openStandardInput(descriptor: number | undefined): Promise<SourceFile> {
  if (descriptor !== undefined) return new SourceFile(descriptor);
  if (process.stdin.isTTY)
    throw new Error('Nothing is piped in. Pipe a log to Untold, or name a file in place of "-".');
  copy ??= writeTemporaryFile(async (append) => {
    for await (const chunk of process.stdin) append(chunk as Buffer);
  });
  return await copy;
}
