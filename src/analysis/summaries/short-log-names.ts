/** Splits before and after each separator, so that the pieces join back into the name. */
const PIECE_BOUNDARY = /(?=[-_./\\ ])|(?<=[-_./\\ ])/;
/** A name this short fits anywhere, and is clearer whole. */
const SHORT_ENOUGH = 16;

/** How many pieces all the lists start with. */
function countShared([first = [], ...others]: readonly string[][]): number {
  const differing = first.findIndex((piece, at) => others.some((other) => other[at] !== piece));
  return differing === -1 ? first.length : differing;
}

/**
 * Maps each log's path to its name, without the prefix and suffix that all the names share. A
 * narrow list would otherwise cut `nightly-agent-v1.json` and `nightly-agent-v2.json` to the same
 * text.
 */
export function shortLogNames(
  logs: readonly { path: string; name: string }[],
): Map<string, string> {
  const pieces = logs.map(({ name }) => name.split(PIECE_BOUNDARY));
  const start = countShared(pieces);
  const end = countShared(pieces.map((each) => each.toReversed()));
  const middles = pieces.map((each) => each.slice(start, each.length - end).join(''));
  // A bare number, or nothing at all, would not read as a name.
  const canShorten = middles.every((middle) => /\p{L}|\d{4}/u.test(middle));
  const shouldShorten = canShorten && logs.some(({ name }) => name.length > SHORT_ENOUGH);
  return new Map(
    logs.map(({ path, name }, at) => [path, shouldShorten ? (middles[at] ?? name) : name]),
  );
}
