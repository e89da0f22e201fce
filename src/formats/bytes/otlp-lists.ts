import { MAX_NESTING, type Json } from '../../transcript/json';
import type { ByteRange } from './boundary-scanner';
import { checkRecordSize, parseRecord } from './json-text';
import type { SourceFile } from './source-file';
import { closes, COMMA, OPEN_BRACKET, opens, QUOTE, StructureScanner } from './structure-scanner';

// OTLP nests its spans inside lists of resources and scopes. One such list may be most of the file,
// so spans are located without parsing it.

const SCOPES = /^"(?:scope|instrumentation_?library)_?(?:spans|logs)"/i;
const ITEMS = /^"(spans|logRecords|log_records)"/;
const LONGEST_KEY = 40;

/** The bytes of a span or a log record, and the key of the list that holds it. */
export interface ListItem extends ByteRange {
  key: string;
}

export interface OtlpLists {
  items: ListItem[];
  /** The text outside the lists. Joined together, it is the same JSON with those lists empty. */
  rest: ByteRange[];
}

/** Finds the spans and log records in a range, in one pass that parses none. */
export function findOtlpLists(file: SourceFile, range: ByteRange): OtlpLists {
  const lists: OtlpLists = { items: [], rest: [] };
  /** For each depth, the first characters of the open list's key. */
  const keys: string[] = [];
  let lastString = range.start;
  let restStart = range.start;
  let list: { key: string; itemStart: number | undefined } | undefined;

  const visitList = (open: NonNullable<typeof list>, byte: number, offset: number): void => {
    if (byte !== COMMA && !closes(byte)) {
      open.itemStart ??= offset;
      return;
    }
    const { key, itemStart: start } = open;
    if (start !== undefined) lists.items.push({ key, start, end: offset });
    open.itemStart = undefined;
    if (byte === COMMA) return;
    list = undefined;
    restStart = offset;
    scanner.visitedDepth = MAX_NESTING;
  };

  const visitEnvelope = (byte: number, offset: number): void => {
    if (byte === QUOTE) lastString = offset;
    if (!opens(byte)) return;
    const { depth } = scanner;
    const keyRange = { start: lastString, end: lastString + LONGEST_KEY };
    const text = byte === OPEN_BRACKET ? file.read(keyRange).toString() : '';
    keys[depth] = text;
    const key = SCOPES.test(keys[depth - 2] ?? '') ? ITEMS.exec(text)?.[1] : undefined;
    if (key === undefined) return;
    list = { key, itemStart: undefined };
    lists.rest.push({ start: restStart, end: offset + 1 });
    scanner.visitedDepth = depth + 1;
  };

  const scanner = new StructureScanner(range.start, (byte, offset) =>
    list ? visitList(list, byte, offset) : visitEnvelope(byte, offset),
  );
  scanner.visitedDepth = MAX_NESTING;
  for (const chunk of file.chunks(range.start, range.end)) scanner.push(chunk);
  if (!list) lists.rest.push({ start: restStart, end: range.end });
  return lists;
}

/** Parses the text outside the lists. Throws if it is damaged or cut off. */
export function parseRest(file: SourceFile, { rest }: OtlpLists, [before, after] = ['', '']): Json {
  checkRecordSize(rest.reduce((sum, { start, end }) => sum + end - start, 0));
  const texts = rest.map((range) => file.read(range));
  return parseRecord(Buffer.concat([Buffer.from(before), ...texts, Buffer.from(after)]));
}
