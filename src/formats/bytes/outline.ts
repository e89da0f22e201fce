import { excerpt } from '../../transcript/text';
import { BoundaryScanner, type ByteRange, type Outline } from './boundary-scanner';
import { splitByIndentation } from './split-by-indentation';
import type { SourceFile } from './source-file';

const PEEK_BYTES = 256;
const HEAD_LINES = 4;
const UTF8_MARK = 'efbbbf';
const UTF16_START = /^(?:fffe|feff|(?:5b|7b)00)/;

function peek(file: SourceFile, { start, end }: ByteRange): string {
  return file.read({ start, end: Math.min(end, start + PEEK_BYTES) }).toString();
}

function* filledLines(file: SourceFile, from: number): Generator<ByteRange> {
  for (const line of file.lines(from)) {
    if (line.end - line.start > PEEK_BYTES || peek(file, line).trim() !== '') yield line;
  }
}

function opensValue(file: SourceFile, line: ByteRange): boolean {
  return /^\s*[[{]/.test(peek(file, line));
}

function tailOf(file: SourceFile, { start, end }: ByteRange): string {
  return peek(file, { start: Math.max(start, end - PEEK_BYTES), end }).trimEnd();
}

/**
 * A file is JSON Lines if two lines in a row each start a value, and the second is not part of the
 * first. If its first lines are damaged, two complete lines after them are enough.
 */
function isJsonLines(file: SourceFile, head: readonly ByteRange[]): boolean {
  const isWhole = head.map((line) => opensValue(file, line) && /[\]}]$/.test(tailOf(file, line)));
  if (isWhole.some((each, position) => each && isWhole[position + 1])) return true;
  const [first, second] = head;
  if (!first || !second) return false;
  return (
    opensValue(file, first) && opensValue(file, second) && !/[[{,:]$/.test(tailOf(file, first))
  );
}

function scanDocument(file: SourceFile, from: number, listKeys: readonly string[]): Outline {
  const scanner = new BoundaryScanner(from, (memberHead) => {
    const head = peek(file, memberHead);
    return listKeys.find((key) => head.startsWith(`"${key}"`));
  });
  for (const chunk of file.chunks(from)) scanner.push(chunk);
  const { pieces, listKey, fault } = scanner.finish();
  const outline = {
    records: pieces.filter((piece) => piece.kind !== 'member'),
    header: listKey === undefined ? [] : pieces.filter((piece) => piece.kind === 'member'),
    listKey,
    fault,
  };
  return fault ? splitByIndentation(file, outline) : outline;
}

/** Throws, saying what was found, if the file is neither JSON nor JSON Lines. */
export function outlineOf(file: SourceFile, listKeys: readonly string[]): Outline {
  const signature = file.read({ start: 0, end: 4 }).toString('hex');
  if (UTF16_START.test(signature))
    throw new Error('The file is UTF-16. Save it as UTF-8 and open it again.');

  const from = signature.startsWith(UTF8_MARK) ? UTF8_MARK.length / 2 : 0;
  const head: ByteRange[] = [];
  for (const line of filledLines(file, from)) if (head.push(line) === HEAD_LINES) break;
  const [firstLine] = head;
  if (!firstLine) throw new Error('The file is empty.');
  if (isJsonLines(file, head))
    return {
      records: [...filledLines(file, from)],
      header: [],
      listKey: undefined,
      fault: undefined,
    };
  const opening = peek(file, firstLine);
  if (!/^\s*(?:[[{]|$)/.test(opening)) {
    throw new Error(
      `The file is not JSON or JSON Lines. It starts with “${excerpt(opening, 60)}”.`,
    );
  }
  return scanDocument(file, from, listKeys);
}
