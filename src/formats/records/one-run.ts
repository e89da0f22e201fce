import type { Json } from '../../transcript/json';
import { checkRecordSize } from '../bytes/json-text';
import type { DamageList } from '../damage';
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
