import type { Span } from '../../transcript/span';

/** Where in its message each character of an element's text comes from. */
const offsetsOf = new WeakMap<Element, (position: number) => number>();

/** Records where an element's text comes from, so that a selection in it can be placed. */
export function recordOffsets(element: Element, offsetOf: (position: number) => number): void {
  offsetsOf.set(element, offsetOf);
}

/** How many characters of the element come before a point, which may lie outside it. */
function charactersBefore(element: Element, node: Node, offset: number): number {
  const range = new Range();
  range.selectNodeContents(element);
  const side = range.comparePoint(node, offset);
  if (side < 0) return 0;
  if (side === 0) range.setEnd(node, offset);
  return range.toString().length;
}

/** The span of a message that a selection covers within `container`, without white space at its ends. */
export function spanOfRange(container: Element, range: Range): Span | undefined {
  const spans = [...container.querySelectorAll('span')].flatMap((element) => {
    const offsetOf = offsetsOf.get(element);
    const from = charactersBefore(element, range.startContainer, range.startOffset);
    const to = charactersBefore(element, range.endContainer, range.endOffset);
    const text = element.textContent.slice(from, to);
    if (!offsetOf || text.trim() === '') return [];
    const first = to - text.trimStart().length;
    const last = from + text.trimEnd().length - 1;
    return { start: offsetOf(first), end: offsetOf(last) + 1 };
  });
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && { start: first.start, end: last.end };
}
