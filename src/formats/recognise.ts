import { isJsonObject, type Json } from '../transcript/json';
import { excerpt } from '../transcript/text';
import type { Outline } from './bytes/boundary-scanner';
import { describeReadError } from './bytes/json-text';
import type { SourceFile } from './bytes/source-file';
import { DamageList } from './damage';
import type { Format } from './format';
import type { Records } from './records/records';
import { FORMATS } from './registry';

/**
 * This many records are tried, so that a damaged or unrelated first record does not hide the rest.
 */
export const RECORDS_TO_TRY = 20;
const BYTES_TO_TRY = 2 ** 22;

const EXPECTED = `Untold reads ${[...new Set(FORMATS.map(({ name }) => name))].join(', ')}.`;

export function firstRecords(records: Records): Json[] {
  const found: Json[] = [];
  const ignored = new DamageList();
  for (let position = 0; position < Math.min(records.count, RECORDS_TO_TRY); position++) {
    if (found.length > 1 && (records.rangeOf(position)?.end ?? 0) > BYTES_TO_TRY) break;
    ignored.tolerate(0, '', () => found.push(records.read(position)));
  }
  return found;
}

export function recogniseFormat(records: Json[], listKey?: string): Format | undefined {
  return FORMATS.find((format) => format.recognises(records, listKey));
}

function describeFirst(records: Records): string {
  try {
    const value = records.read(0);
    if (Array.isArray(value)) return 'is a list';
    if (!isJsonObject(value)) return `is the value ${excerpt(JSON.stringify(value), 40)}`;
    const keys = Object.keys(value).join(', ');
    return keys ? `is an object with the keys ${excerpt(keys, 120)}` : 'is an empty object';
  } catch (error) {
    return `cannot be read: ${describeReadError(error)}`;
  }
}

/** An error that says what the file holds, for a file that no format fits. */
export function describeUnknownFormat(file: SourceFile, outline: Outline, records: Records): Error {
  const offset = outline.records[0]?.start ?? outline.fault?.offset;
  if (offset === undefined) return new Error(`The file holds an empty list. ${EXPECTED}`);
  const line = file.positions([offset])[0]?.line ?? 1;
  if (records.count === 0)
    return new Error(`The JSON breaks off at line ${line}, before any run is complete.`);
  return new Error(
    `No runs found. The first record, at line ${line}, ${describeFirst(records)}. ${EXPECTED}`,
  );
}
