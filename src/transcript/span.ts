import { groupBy } from './group-by';
import { memoize } from './memoize';

/** UTF-16 offsets into a message's text, the end excluded. */
export interface Span {
  start: number;
  end: number;
}

/** A span of the message at `index` in a run. */
export interface Place extends Span {
  index: number;
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Whether any of the places shares text with `place`. */
export function overlapsAny(places: readonly Place[], place: Place): boolean {
  return (
    placesByMessage(places)
      .get(place.index)
      ?.some((other) => overlaps(other, place)) ?? false
  );
}

const placesByMessage = memoize((places: readonly Place[]) =>
  groupBy(places, ({ index }) => index),
);

export interface Segment<Mark> extends Span {
  marks: Mark[];
}

/** Cuts a span wherever a mark starts or ends, so that overlapping marks can be drawn flat. */
export function segment<Mark extends Span>(whole: Span, marks: readonly Mark[]): Segment<Mark>[] {
  const inside = marks.filter((mark) => overlaps(mark, whole));
  const edges = inside.flatMap((mark) => [mark.start, mark.end]);
  const cuts = [...new Set(edges)].filter((cut) => cut > whole.start && cut < whole.end);
  const ends = [...cuts.sort((a, b) => a - b), whole.end];
  return ends.map((end, position) => {
    const span = { start: ends[position - 1] ?? whole.start, end };
    return { ...span, marks: inside.filter((mark) => overlaps(mark, span)) };
  });
}

/** Copies only the fields of `Place` from a value that may have more. */
export function placeOf({ index, start, end }: Place): Place {
  return { index, start, end };
}

/** Converts a span that is relative to `outer` into a place in the message. */
export function within(outer: Place, { start, end }: Span): Place {
  return { index: outer.index, start: outer.start + start, end: outer.start + end };
}
