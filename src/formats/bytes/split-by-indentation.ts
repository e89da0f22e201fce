import type { ByteRange, Outline } from './boundary-scanner';
import type { SourceFile } from './source-file';

const LONGEST_MARGIN = 64;

/**
 * After a missing quote or bracket, the scan misreads the rest of a document. If the document is
 * indented, the indentation still shows where each later record starts.
 */
export function splitByIndentation(file: SourceFile, outline: Outline): Outline {
  const from = outline.records[0]?.start ?? 0;
  const lead = file.read({ start: Math.max(0, from - LONGEST_MARGIN), end: from }).toString();
  const margin = /\n([ \t]+)$/.exec(lead)?.[1];
  if (margin === undefined) return outline;

  const records: ByteRange[] = [];
  let listEnd: ByteRange | undefined;
  for (const line of file.lines(from - margin.length)) {
    if (line.end - line.start > margin.length + 3) continue;
    const text = file.read(line).toString().trimEnd();
    const last = records.at(-1);
    if (text === `${margin}{`) records.push({ start: line.start, end: line.end });
    else if (last && text.startsWith(`${margin}}`)) last.end = line.start + margin.length + 1;
    else if (/^\s*\]/.test(text) && !text.startsWith(margin)) listEnd = line;
    if (listEnd) break;
  }
  if (records.length <= outline.records.length) return outline;
  if (!listEnd) return { ...outline, records, fault: { offset: file.size, kind: 'truncated' } };
  const isAtEnd = file.size - listEnd.end < LONGEST_MARGIN / 4;
  return {
    ...outline,
    records,
    fault: isAtEnd ? undefined : { offset: listEnd.end, kind: 'stray-text' },
  };
}
