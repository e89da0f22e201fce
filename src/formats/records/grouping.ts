import { groupBy } from '../../transcript/group-by';
import type { Json } from '../../transcript/json';
import type { ByteRange } from '../bytes/boundary-scanner';
import { checkRecordSize, parseRecord } from '../bytes/json-text';
import type { SourceFile } from '../bytes/source-file';
import { writeTemporaryFile } from '../bytes/temporary-file';
import type { DamageList } from '../damage';
import type { TracePiece } from '../format';
import type { Records } from './records';

function startOf(records: Records, position: number): number {
  return records.rangeOf(position)?.start ?? 0;
}

/** All the records as one list. */
export function asOneRun(records: Records, damage: DamageList): Records {
  const whole = { start: startOf(records, 0), end: records.rangeOf(records.count - 1)?.end ?? 0 };
  const read = (): Json => {
    checkRecordSize(whole.end - whole.start);
    const what = 'A message cannot be read, so those after it are numbered one lower';
    return Array.from({ length: records.count }).flatMap(
      (_, position) =>
        damage.tolerate(startOf(records, position), what, () => [records.read(position)]) ?? [],
    );
  };
  return { count: 1, read, header: () => ({}), rangeOf: () => whole };
}

interface SpooledPiece extends Omit<TracePiece, 'value'> {
  range: ByteRange;
  /** Where its record starts in the log. */
  origin: number;
}

function runsOf(pieces: readonly SpooledPiece[]): SpooledPiece[][] {
  const traces = [...groupBy(pieces, ({ trace }) => trace).values()].filter((trace) =>
    trace.some(({ isAgentWork }) => isAgentWork),
  );
  const sessions = groupBy(
    traces,
    (trace) => trace.find(({ session }) => session)?.session ?? trace[0].trace,
  );
  return [...sessions.values()].map((session) => session.flat());
}

/** One record for each session, or for each trace that is in none. The caller closes `file`. */
export async function byTrace(
  records: Records,
  piecesOf: (record: Json) => TracePiece[],
  damage: DamageList,
): Promise<{ records: Records; file: SourceFile }> {
  const pieces: SpooledPiece[] = [];
  const file = await writeTemporaryFile((append) => {
    for (let position = 0; position < records.count; position++) {
      const origin = startOf(records, position);
      const found = damage.tolerate(origin, 'Some spans cannot be read', () =>
        piecesOf(records.read(position)),
      );
      for (const { value, ...piece } of found ?? [])
        pieces.push({ ...piece, origin, range: append(JSON.stringify(value)) });
    }
  });
  const runs = runsOf(pieces);
  const read = (position: number): Json => {
    const ranges = runs[position]?.map(({ range }) => range) ?? [];
    checkRecordSize(ranges.reduce((sum, { start, end }) => sum + end - start, 0));
    return ranges.map((range) => parseRecord(file.read(range)));
  };
  const rangeOf = (position: number): ByteRange => {
    const start = runs[position]?.[0]?.origin ?? 0;
    return { start, end: start };
  };
  return { file, records: { count: runs.length, read, header: () => ({}), rangeOf } };
}
