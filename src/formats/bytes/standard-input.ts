import { writeTemporaryFile, type FilePart } from './temporary-file';

/** The path that stands for standard input. */
export const STANDARD_INPUT = '-';

let copy: Promise<{ part: FilePart }> | undefined;

/** A pipe can be read only once, so its copy stays open until the process ends. */
export async function copyStandardInput(): Promise<FilePart> {
  if (process.stdin.isTTY)
    throw new Error('Nothing is piped in. Pipe a log to Untold, or name a file in place of "-".');
  copy ??= writeTemporaryFile(async (append) => {
    for await (const chunk of process.stdin) append(chunk as Buffer);
  });
  return (await copy).part;
}
