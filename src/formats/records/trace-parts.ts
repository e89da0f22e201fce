import type { Json } from '../../transcript/json';
import type { ByteRange, Outline } from '../bytes/boundary-scanner';
import { parseRecord, readBytes } from '../bytes/json-text';
import { findOtlpLists, parseRest, type OtlpLists } from '../bytes/otlp-lists';
import type { SourceFile } from '../bytes/source-file';
import { DamageList } from '../damage';
import type { Records } from './records';

/** As little of an export of traces as can be parsed alone. */
export interface TracePart {
  /** Where it starts in the log. */
  origin: number;
  /** Set where it is one stretch of the log's text. */
  range?: ByteRange | undefined;
  /** The key of the list that it was taken from. */
  listKey?: string;
  /** Whether it is only what stands around the spans. */
  mayBeEmpty?: boolean;
  read: () => Json;
}

/** A larger record is never parsed whole to find its format, and is searched for spans whatever it starts with. */
const LARGE_BYTES = 2 ** 22;
const PEEK_BYTES = 256;
const OPENS_ENVELOPE = /^\s*\{?\s*"(?:resource|scope|batches|instrumentation_?library|schema)/i;

const isLarge = ({ start, end }: ByteRange): boolean => end - start > LARGE_BYTES;

function listsIn(file: SourceFile, range: ByteRange): OtlpLists | undefined {
  const head = file.read({ start: range.start, end: range.start + PEEK_BYTES }).toString();
  if (!isLarge(range) && !OPENS_ENVELOPE.test(head)) return undefined;
  const lists = findOtlpLists(file, range);
  return lists.items.length > 0 ? lists : undefined;
}

function partAt(file: SourceFile, range: ByteRange): TracePart {
  return { origin: range.start, range, read: () => parseRecord(readBytes(file, range)) };
}

function* itemsOf(file: SourceFile, lists: OtlpLists | undefined): Generator<TracePart> {
  for (const item of lists?.items ?? []) yield { ...partAt(file, item), listKey: item.key };
}

/** The spans of an OTLP export one by one, and any other record whole. */
export function* spanParts(file: SourceFile, { records, header }: Outline): Generator<TracePart> {
  for (const range of records) {
    const lists = listsIn(file, range);
    yield* itemsOf(file, lists);
    yield lists
      ? { origin: range.start, mayBeEmpty: true, read: () => parseRest(file, lists) }
      : partAt(file, range);
  }
  // Log records or scores may be listed beside the spans.
  for (const member of header) {
    const lists = listsIn(file, member) ?? { items: [], rest: [member] };
    yield* itemsOf(file, lists);
    yield {
      origin: member.start,
      mayBeEmpty: true,
      read: () => parseRest(file, lists, ['{', '}']),
    };
  }
}

export function* recordParts(records: Records): Generator<TracePart> {
  for (let position = 0; position < records.count; position++) {
    const range = records.rangeOf(position);
    yield { origin: range?.start ?? 0, range, read: () => records.read(position) };
  }
  yield { origin: 0, mayBeEmpty: true, read: () => records.header() };
}

/** The first spans, if the file opens with an OTLP record that is large or cut off. */
export function firstOtlpSpans(file: SourceFile, { records, fault }: Outline): Json[] {
  const range = records.slice(0, 2).find(isLarge) ?? (fault && records[0]);
  if (!range) return [];
  const end = Math.min(range.end, range.start + LARGE_BYTES);
  const ignored = new DamageList();
  return [...itemsOf(file, findOtlpLists(file, { start: range.start, end }))].map(
    ({ read }) => ignored.tolerate(0, '', read) ?? null,
  );
}
