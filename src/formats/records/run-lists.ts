import { listAt, objectAt } from '../fields';
import { firstRecords, recogniseFormat, RECORDS_TO_TRY } from '../recognise';
import type { Records } from './records';

/** The key under which a file's one object lists its runs, if only one key does. */
export function keyOfRunList(records: Records): string | undefined {
  const document = records.count === 1 ? objectAt(firstRecords(records)[0]) : {};
  const keys = Object.keys(document).filter((key) =>
    recogniseFormat(listAt(document[key]).slice(0, RECORDS_TO_TRY)),
  );
  return keys.length === 1 ? keys[0] : undefined;
}
