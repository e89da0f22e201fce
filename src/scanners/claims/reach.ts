import { addTo } from '../../transcript/group-by';
import type { ToolRecord } from '../../transcript/records';

/** How far from a claim a record or a correction is looked for, which keeps long runs linear. */
export const REACH_MESSAGES = 150;

function stretchOf(index: number): number {
  return Math.floor(index / REACH_MESSAGES);
}

/** Finds the records within reach of a message, in the order in which they were given. */
export function withinReach(
  records: readonly ToolRecord[],
): (index: number) => readonly ToolRecord[] {
  const byStretch = new Map<number, ToolRecord[]>();
  for (const record of records) {
    const own = stretchOf(record.message.index);
    for (const stretch of [own - 1, own, own + 1]) addTo(byStretch, stretch, record);
  }
  return (index) => {
    const candidates = byStretch.get(stretchOf(index)) ?? [];
    const isNear = ({ message }: ToolRecord): boolean =>
      Math.abs(message.index - index) <= REACH_MESSAGES;
    // The same list each time where possible, because what is derived from a list is remembered.
    return candidates.every(isNear) ? candidates : candidates.filter(isNear);
  };
}
