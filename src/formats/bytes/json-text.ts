import { isAscii } from 'node:buffer';
import * as z from 'zod/v4';
import {
  formatPath,
  MAX_NESTING,
  nestsDeeperThan,
  type Json,
  type JsonPath,
} from '../../transcript/json';
import { excerpt, messageOf } from '../../transcript/text';
import type { ByteRange } from './boundary-scanner';
import { SourceFile } from './source-file';
import { StructureScanner } from './structure-scanner';

const MAX_RECORD_BYTES = 128 * 2 ** 20;
/**
 * Above this size, a record's nesting depth is checked before parsing, since a record that is all
 * brackets would take long to parse.
 */
const QUICK_TO_PARSE = 2 ** 22;
const TOO_DEEP = `it nests deeper than the limit of ${MAX_NESTING} levels`;
const utf8 = new TextDecoder('utf-8', { fatal: true });
/** Node 22 and later add this to a syntax error. It counts from the record's start, not the file's. */
const LINE_IN_RECORD = / \(line \d+ column \d+\)/;
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|\bNaN\b|-?\bInfinity\b/g;

export function checkRecordSize(bytes: number): void {
  if (bytes > MAX_RECORD_BYTES)
    throw new Error(`it is larger than the limit of ${MAX_RECORD_BYTES / 2 ** 20} MB`);
}

export function readBytes(file: SourceFile, range: ByteRange): Buffer {
  checkRecordSize(range.end - range.start);
  return file.read(range);
}

export function decode(bytes: Buffer): string {
  // Most logs are pure ASCII, because Python escapes other characters, and ASCII decodes three
  // times as fast.
  return isAscii(bytes) ? bytes.toString('latin1') : utf8.decode(bytes);
}

/** Python writes NaN and Infinity, which JSON lacks. They read as null. */
function parsePythonJson(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    const finite = text.replace(STRING_OR_NON_FINITE, (token) =>
      token.startsWith('"') ? token : 'null',
    );
    return JSON.parse(finite) as Json;
  }
}

export function parseRecord(bytes: Buffer): Json {
  if (bytes.length > QUICK_TO_PARSE) {
    const scanner = new StructureScanner();
    scanner.push(bytes);
    if (scanner.deepest > MAX_NESTING) throw new Error(TOO_DEEP);
  }
  const value = parsePythonJson(decode(bytes));
  if (nestsDeeperThan(MAX_NESTING, value)) throw new Error(TOO_DEEP);
  return value;
}

export function parseFile(path: string): Json {
  const file = SourceFile.open(path);
  try {
    return parseRecord(readBytes(file, { start: 0, end: file.size }));
  } finally {
    file.close();
  }
}

/** Why some outside JSON could not be read, in one line. */
export function describeReadError(error: unknown): string {
  if (error instanceof z.ZodError && error.issues[0]) {
    const { path, message } = error.issues[0];
    return excerpt(path.length > 0 ? `${formatPath(path as JsonPath)}: ${message}` : message, 200);
  }
  const reason = excerpt(messageOf(error), 200);
  if (!(error instanceof SyntaxError)) return reason;
  return `it is not valid JSON (${reason.replace(LINE_IN_RECORD, '')})`;
}
