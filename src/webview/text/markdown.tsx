import type { Nodes, Parents } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { h, type ComponentChildren, type JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { useHighlighter, type Highlighter } from './marks';
import { PlainText, type TextProps } from './plain-text';

/**
 * Text that is longer or nested deeper than these limits is shown as plain text, since parsing it
 * could be slow.
 */
const LONGEST = 12_000;
const DEEPEST = 16;

const TAGS: Partial<Record<Nodes['type'], string>> = {
  root: 'div',
  paragraph: 'p',
  blockquote: 'blockquote',
  listItem: 'li',
  strong: 'strong',
  emphasis: 'em',
  tableRow: 'tr',
  tableCell: 'td',
};

/** Where each character of a node's value stands in its source, which also holds escapes and fences. */
function alignment(value: string, source: string): number[] {
  let cursor = Math.max(0, source.indexOf(value));
  return value.split('').map((character) => {
    const found = source.indexOf(character, cursor);
    if (found === -1) return cursor;
    cursor = found + 1;
    return found;
  });
}

/** Builds elements, never HTML strings. Links, images and markup are shown as plain text. */
class Renderer {
  constructor(
    private readonly source: string,
    private readonly offset: number,
    private readonly highlighter: Highlighter,
  ) {}

  render(node: Nodes, depth: number): ComponentChildren {
    if (depth > DEEPEST) return this.text(node);
    const children = (parent: Parents): ComponentChildren =>
      parent.children.map((child) => this.render(child, depth + 1));
    switch (node.type) {
      case 'text':
        return this.text(node, node.value);
      case 'inlineCode':
        return <code>{this.text(node, node.value)}</code>;
      case 'code':
        return <pre>{this.text(node, node.value)}</pre>;
      case 'break':
        return '\n';
      case 'thematicBreak':
        return <hr />;
      case 'heading':
        return <p class="heading">{children(node)}</p>;
      case 'list':
        return node.ordered ? (
          <ol start={node.start ?? 1}>{children(node)}</ol>
        ) : (
          <ul>{children(node)}</ul>
        );
      case 'table':
        return (
          <table>
            <tbody>{children(node)}</tbody>
          </table>
        );
      default: {
        const tag = TAGS[node.type];
        return tag !== undefined && 'children' in node
          ? h(tag, null, children(node))
          : this.text(node);
      }
    }
  }

  private text({ position }: Nodes, value?: string): ComponentChildren {
    const start = position?.start.offset ?? 0;
    const source = this.source.slice(start, position?.end.offset);
    const offsets = alignment(value ?? source, source);
    return this.highlighter.draw(value ?? source, (at) => this.offset + start + (offsets[at] ?? 0));
  }
}

function parse(text: string): Nodes {
  return fromMarkdown(text, {
    extensions: [gfmTable()],
    mdastExtensions: [gfmTableFromMarkdown()],
  });
}

export function Markdown(props: TextProps): JSX.Element {
  const { text, offset = 0, marks = [] } = props;
  const tree = useMemo(() => (text.length > LONGEST ? undefined : parse(text)), [text]);
  const highlighter = useHighlighter(marks);
  if (!tree) return <PlainText {...props} />;
  return <div class="markdown">{new Renderer(text, offset, highlighter).render(tree, 0)}</div>;
}
