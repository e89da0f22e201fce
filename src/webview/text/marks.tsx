import type { ComponentChildren } from 'preact';
import { useContext } from 'preact/hooks';
import { segment, type Span } from '../../transcript/span';
import { matchesOf, positionBeforePrintable, printable } from '../../transcript/text';
import { NavigationContext } from '../navigation';
import { recordOffsets } from './selection';

export interface Mark extends Span {
  /** The class that styles it. */
  kind: string;
  title: string;
  /** Letters shown where it starts. */
  code?: string;
}

const FOUND: Mark = { start: 0, end: 0, kind: 'found', title: '' };
const MOST_FOUND = 100;

/** Draws marks over one message, piece by piece, and shows each mark's code once. */
export class Highlighter {
  private readonly started = new Set<Mark>();

  constructor(
    private readonly marks: readonly Mark[],
    private readonly sought: RegExp | undefined,
  ) {}

  /** @param offsetOf Where in the message each character of `text` comes from. */
  draw(text: string, offsetOf: (position: number) => number): ComponentChildren {
    const positionOf = (offset: number): number => {
      let position = 0;
      while (position < text.length && offsetOf(position) < offset) position++;
      return position;
    };
    const local = this.marks
      .map((mark) => ({ mark, start: positionOf(mark.start), end: positionOf(mark.end) }))
      .filter(({ start, end }) => start < end);
    const found = (this.sought ? matchesOf(text, this.sought) : [])
      .slice(0, MOST_FOUND)
      .map(({ index: start, 0: match }) => ({ mark: FOUND, start, end: start + match.length }));
    const pieces = segment({ start: 0, end: text.length }, [...local, ...found]).map(
      ({ start, end, marks }) =>
        this.piece(
          printable(text.slice(start, end)),
          marks.map(({ mark }) => mark),
        ),
    );
    const record = (element: Element | null): void => {
      if (element)
        recordOffsets(element, (shown) => offsetOf(positionBeforePrintable(text, shown)));
    };
    return <span ref={record}>{pieces}</span>;
  }

  private piece(text: string, marks: readonly Mark[]): ComponentChildren {
    if (marks.length === 0) return text;
    const starting = marks.filter((mark) => !this.started.has(mark));
    for (const mark of starting) this.started.add(mark);
    return (
      <>
        {starting.map(
          ({ kind, code, title }) =>
            code !== undefined && <abbr class={`code ${kind}`} title={title} data-code={code} />,
        )}
        <mark
          class={marks.map(({ kind }) => kind).join(' ')}
          title={marks.map(({ title }) => title).join('\n')}
        >
          {text}
        </mark>
      </>
    );
  }
}

/** A highlighter for these marks, and for what the search box holds. */
export function useHighlighter(marks: readonly Mark[]): Highlighter {
  return new Highlighter(marks, useContext(NavigationContext).sought);
}

/** Whether the text holds what the search box is looking for, and so should be unfolded. */
export function useIsSought(text: string): boolean {
  const { sought } = useContext(NavigationContext);
  return sought !== undefined && text.search(sought) !== -1;
}
