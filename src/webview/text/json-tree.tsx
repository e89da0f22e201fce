import { parseTree, type Node } from 'jsonc-parser';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { tryParseJson } from '../../transcript/json';
import { overlaps } from '../../transcript/span';
import { counted, excerpt } from '../../transcript/text';
import { Fold, Link } from '../controls';
import { useHighlighter, useIsSought, type Mark } from './marks';
import { PlainText, type TextProps } from './plain-text';

const ROWS_AT_FIRST = 50;
const LONGEST_INLINE = 160;

interface NodeProps {
  node: Node;
  source: string;
  marks: readonly Mark[];
}

/** JSON on one line, without the punctuation that a reader does not need. */
export function preview(json: string, limit = LONGEST_INLINE): string {
  const spaced = json.slice(0, limit * 4).replace(/(["\]}][:,]|,(?="))/g, '$1 ');
  return excerpt(spaced.replace(/^\s*\{|\}\s*$|"/g, ''), limit);
}

function Entry({ node, source, marks, position }: NodeProps & { position: number }): JSX.Element {
  const [key, value = node] = node.type === 'property' ? (node.children ?? []) : [];
  const span = { start: node.offset, end: node.offset + node.length };
  const inside = marks.filter((mark) => overlaps(mark, span));
  const isMarked = inside.some((mark) => mark.start <= span.start && mark.end >= span.end);
  const raw = source.slice(value.offset, value.offset + value.length);
  const text = value.type === 'string' ? String(value.value) : raw;
  const name = <span class="key">{excerpt(String(key?.value ?? position))}</span>;
  const rowClass = isMarked ? 'entry cited' : 'entry';
  const [highlighter, isSought] = [useHighlighter([]), useIsSought(text)];

  if (!value.children?.length && text.length <= LONGEST_INLINE) {
    return (
      <div class={rowClass}>
        {name}
        <span class={`value ${value.type}`}>
          {highlighter.draw(excerpt(text, LONGEST_INLINE), (position) => position)}
        </span>
      </div>
    );
  }
  const size = value.type === 'array' ? `(${value.children?.length ?? 0}) ` : '';
  const summary = (
    <>
      {name}
      <span class="preview">{size + preview(raw)}</span>
    </>
  );
  return (
    <Fold
      class={rowClass}
      summary={summary}
      isWanted={isSought || (inside.length > 0 && !isMarked)}
    >
      {() =>
        value.children ? (
          <Entries node={value} source={source} marks={isMarked ? [] : inside} />
        ) : (
          <PlainText text={text} />
        )
      }
    </Fold>
  );
}

function Entries({ node, source, marks }: NodeProps): JSX.Element {
  const [limit, setLimit] = useState(ROWS_AT_FIRST);
  const children = node.children ?? [];
  return (
    <div class="json-tree">
      {children.slice(0, limit).map((child, position) => (
        <Entry node={child} source={source} marks={marks} position={position} />
      ))}
      {children.length > limit && (
        <Link onClick={() => setLimit(limit * 10)}>
          Show more ({counted(children.length - limit, 'entry', 'entries')} left)
        </Link>
      )}
    </div>
  );
}

/** A JSON object or list as a tree, and any other text as it stands. */
export function JsonTree(props: TextProps): JSX.Element {
  const { text, offset = 0, marks = [] } = props;
  const root = useMemo(
    () => (tryParseJson(text) === undefined ? undefined : parseTree(text)),
    [text],
  );
  if (!root?.children?.length) return <PlainText {...props} />;
  const shifted = marks.map((mark) => ({
    ...mark,
    start: mark.start - offset,
    end: mark.end - offset,
  }));
  return <Entries node={root} source={text} marks={shifted} />;
}
