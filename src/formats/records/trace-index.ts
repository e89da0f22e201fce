import { groupBy } from '../../transcript/group-by';
import { isJsonObject, type Json } from '../../transcript/json';
import type { ByteRange } from '../bytes/boundary-scanner';
import { checkRecordSize, parseRecord } from '../bytes/json-text';
import type { SourceFile } from '../bytes/source-file';
import type { Append } from '../bytes/temporary-file';
import type { DamageList } from '../damage';
import type { TracePiece } from '../format';
import { named } from '../not-understood';
import type { Records } from './records';
import type { TracePart } from './trace-parts';

/** Where a span's JSON lies: in the log, or in a temporary file if it had to be taken out of a record. */
interface PieceRange extends ByteRange {
  isCopy: boolean;
}

interface IndexedPiece extends PieceRange, Omit<TracePiece, 'value'> {
  /** Where it, or the record that holds it, starts in the log. */
  origin: number;
}

/** One run for each session, or for each trace that is in none. */
export interface TraceIndex {
  runs: { origin: number; pieces: PieceRange[] }[];
  notUnderstood: string[];
}

function runsOf(pieces: readonly IndexedPiece[]): IndexedPiece[][] {
  const traces = [...groupBy(pieces, ({ trace }) => trace).values()];
  const isWork = (trace: IndexedPiece[]): boolean => trace.some(({ isAgentWork }) => isAgentWork);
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

export function indexTraces(
  parts: Iterable<TracePart>,
  piecesOf: (record: Json) => TracePiece[],
  damage: DamageList,
  append: Append,
): TraceIndex {
  const pieces: IndexedPiece[] = [];
  const notUnderstood: string[] = [];
  for (const { origin, range, listKey, mayBeEmpty, read } of parts) {
    const found = damage.tolerate(origin, 'Some spans cannot be read', () => {
      const record = read();
      const own = piecesOf(listKey === undefined ? record : { [listKey]: [record] });
      if (own.length === 0 && !mayBeEmpty) notUnderstood.push(describeRecord(record));
      return { record, own };
    });
    for (const { value, trace, session, isAgentWork, description } of found?.own ?? []) {
      const inLog = value === found?.record ? range : undefined;
      const { start, end } = inLog ?? append(JSON.stringify(value));
      pieces.push({ trace, session, isAgentWork, description, origin, start, end, isCopy: !inLog });
    }
  }
  const runs = runsOf(pieces);
  const used = new Set(runs.flat());
  for (const piece of pieces)
    if (piece.description !== undefined && !used.has(piece))
      notUnderstood.push(`${piece.description}, which belongs to no run`);
  return {
    runs: runs.map((run) => ({
      origin: run[0]?.origin ?? 0,
      pieces: run.map(({ start, end, isCopy }) => ({ start, end, isCopy })),
    })),
    notUnderstood,
  };
}

/** Each record is the list of a run's spans. */
export function recordsOfTraces({ runs }: TraceIndex, log: SourceFile, copies = log): Records {
  const read = (position: number): Json => {
    const pieces = runs[position]?.pieces ?? [];
    checkRecordSize(pieces.reduce((sum, { start, end }) => sum + end - start, 0));
    return pieces.map((piece) => parseRecord((piece.isCopy ? copies : log).read(piece)));
  };
  const rangeOf = (position: number): ByteRange => {
    const start = runs[position]?.origin ?? 0;
    return { start, end: start };
  };
  return { count: runs.length, read, header: () => ({}), rangeOf };
}
