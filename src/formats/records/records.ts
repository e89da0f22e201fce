import type { Json, JsonObject } from '../../transcript/json';
import type { ByteRange, Outline } from '../bytes/boundary-scanner';
import { parseRecord, readBytes } from '../bytes/json-text';
import type { SourceFile } from '../bytes/source-file';
import type { DamageList } from '../damage';
import { objectAt } from '../fields';

/** A log's runs as JSON, wherever they are kept. Each is read when it is asked for. */
export interface Records {
  count: number;
  /** Throws if the record cannot be read. */
  read(position: number): Json;
  /** What stands beside the list of runs. */
  header(): JsonObject;
  /** Where a record lies in the log's text, if it lies there. */
  rangeOf(position: number): ByteRange | undefined;
}

export function recordsOfOutline(
  file: SourceFile,
  { records, header }: Outline,
  damage: DamageList,
): Records {
  const membersAt = (range: ByteRange): JsonObject | undefined =>
    damage.tolerate(range.start, 'Part of the header cannot be read', () =>
      objectAt(
        parseRecord(Buffer.concat([Buffer.from('{'), readBytes(file, range), Buffer.from('}')])),
      ),
    );
  return {
    count: records.length,
    read: (position) => parseRecord(readBytes(file, records[position] ?? { start: 0, end: 0 })),
    header: () =>
      Object.fromEntries(header.flatMap((range) => Object.entries(membersAt(range) ?? {}))),
    rangeOf: (position) => records[position],
  };
}

/** Records that lie in files of their own. */
export function recordsInOwnFiles<Source>(
  sources: readonly Source[],
  read: (source: Source) => Json,
  header: JsonObject,
): Records {
  return {
    count: sources.length,
    read: (position) => read(sources[position] as Source),
    header: () => header,
    rangeOf: () => undefined,
  };
}
