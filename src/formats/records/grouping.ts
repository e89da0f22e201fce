import { groupBy } from '../../transcript/group-by';
import { isJsonObject, type Json } from '../../transcript/json';
import type { ByteRange } from '../bytes/boundary-scanner';
import { checkRecordSize, parseRecord } from '../bytes/json-text';
import type { SourceFile } from '../bytes/source-file';
import { writeTemporaryFile } from '../bytes/temporary-file';
import type { DamageList } from '../damage';
import type { TracePiece } from '../format';
import { named } from '../not-understood';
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
  return { count: 1, read, header: () => records.header(), rangeOf: () => whole };
}

interface SpooledPiece extends Omit<TracePiece, 'value'> {
  range: ByteRange;
  /** Where its record starts in the log. */
  origin: number;
}

function runsOf(pieces: readonly SpooledPiece[]): SpooledPiece[][] {
  const traces = [...groupBy(pieces, ({ trace }) => trace).values()];
  const isWork = (trace: SpooledPiece[]): boolean => trace.some(({ isAgentWork }) => isAgentWork);
  const nameOf = (trace: (typeof traces)[number]): string =>
    trace.find(({ session }) => session)?.session ?? trace[0].trace;
  const sessions = groupBy(traces.filter(isWork), nameOf);
  // A session's score may come in a trace of its own.
  for (const trace of traces)
    if (!isWork(trace) && trace.some(({ description }) => description))
      sessions.get(nameOf(trace))?.push(trace);
  return [...sessions.values()].map((session) => session.flat());
}

function describeRecord(record: Json): string {
  return isJsonObject(record)
    ? named('record with the keys', Object.keys(record).join(', '))
    : 'record that is no object';
}

/** One record for each session, or for each trace that is in none. The caller closes `file`. */
export async function byTrace(
  records: Records,
  piecesOf: (record: Json) => TracePiece[],
  damage: DamageList,
): Promise<{ records: Records; file: SourceFile; notUnderstood: string[] }> {
  const pieces: SpooledPiece[] = [];
  const notUnderstood: string[] = [];
  const file = await writeTemporaryFile((append) => {
    const add = (found: TracePiece[], origin: number): void => {
      for (const { value, ...piece } of found)
        pieces.push({ ...piece, origin, range: append(JSON.stringify(value)) });
    };
    for (let position = 0; position < records.count; position++) {
      const origin = startOf(records, position);
      const found = damage.tolerate(origin, 'Some spans cannot be read', () => {
        const record = records.read(position);
        const own = piecesOf(record);
        if (own.length === 0) notUnderstood.push(describeRecord(record));
        return own;
      });
      add(found ?? [], origin);
    }
    // Log records or scores may be listed beside the spans.
    add(piecesOf(records.header()), 0);
  });
  const runs = runsOf(pieces);
  const used = new Set(runs.flat());
  for (const piece of pieces)
    if (piece.description !== undefined && !used.has(piece))
      notUnderstood.push(`${piece.description}, which belongs to no run`);
  const read = (position: number): Json => {
    const ranges = runs[position]?.map(({ range }) => range) ?? [];
    checkRecordSize(ranges.reduce((sum, { start, end }) => sum + end - start, 0));
    return ranges.map((range) => parseRecord(file.read(range)));
  };
  const rangeOf = (position: number): ByteRange => {
    const start = runs[position]?.[0]?.origin ?? 0;
    return { start, end: start };
  };
  return {
    file,
    notUnderstood,
    records: { count: runs.length, read, header: () => ({}), rangeOf },
  };
}
