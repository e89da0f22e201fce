import { groupBy } from '../../transcript/group-by';
import { isNotice, promptIn, type SessionLine } from './claude-line';

// A session's lines form a tree. Parallel calls and hooks also create branches, so a line off the
// last line's path may still count. A line is abandoned only if another line replaced it.

/** This limits the walk up the parent links, which could form a loop. */
const MOST_LINES_BETWEEN = 200;

function isTurn(line: SessionLine): boolean {
  if (line.isSidechain === true || isNotice(line)) return false;
  return line.type === 'assistant' || (line.type === 'user' && promptIn(line) !== undefined);
}

/**
 * A key made of a line's type and the message that it follows. Lines with the same key replace one
 * another.
 */
function placeOf(line: SessionLine, byId: ReadonlyMap<string, SessionLine>): string | undefined {
  if (line.parentUuid === null) return JSON.stringify([line.type, line.sessionId]);
  let parent = byId.get(line.parentUuid ?? '');
  for (let steps = 0; parent && steps < MOST_LINES_BETWEEN; steps++) {
    const above = byId.get(parent.parentUuid ?? '');
    if (parent.message || !above) return `${line.type} ${parent.uuid}`;
    parent = above;
  }
  return undefined;
}

/** The ids of the lines that the user rewound, or that a retry replaced. */
export function abandonedLines(lines: readonly SessionLine[]): Set<string> {
  const byId = new Map(lines.flatMap((line) => (line.uuid ? [[line.uuid, line] as const] : [])));
  const children = groupBy([...byId.values()], ({ parentUuid }) => parentUuid);
  const last = lines.findLast((line) => line.uuid && isTurn(line));
  const kept = new Set<SessionLine>();
  for (let line = last; line && !kept.has(line); line = byId.get(line.parentUuid ?? ''))
    kept.add(line);

  const places = groupBy([...byId.values()].filter(isTurn), (line) => placeOf(line, byId));
  places.delete(undefined);
  const replaced = [...places.values()].flatMap((rivals) => {
    const winner = rivals.findLast((line) => kept.has(line)) ?? rivals.at(-1);
    return rivals.filter((line) => {
      const isSameReply = line.type === 'assistant' && line.message?.id === winner?.message?.id;
      // Some writers give every line a null parent. Such lines do not replace one another.
      const isUnlinked = line.parentUuid === null && !children.has(line.uuid);
      return !kept.has(line) && line !== winner && !isSameReply && !isUnlinked;
    });
  });

  // Iterating over a `Set` also visits the items added on the way, so this collects all
  // descendants.
  const abandoned = new Set(replaced);
  for (const line of abandoned)
    for (const child of children.get(line.uuid) ?? []) abandoned.add(child);
  return new Set([...abandoned].flatMap(({ uuid }) => uuid ?? []));
}
