import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import type { Span } from '../../transcript/span';
import type { Format } from '../format';

/** One-based, with columns in UTF-16 units, as editors and SARIF count them. */
export interface SourcePosition {
  line: number;
  column: number;
}

export interface SourceRange {
  start: SourcePosition;
  end: SourcePosition;
}

export interface SourceSite extends Span {
  index: number;
  call?: number | undefined;
}

function spanOfNode({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

/**
 * Parses JSON Lines as one list by wrapping it in brackets. The parser tolerates the missing
 * commas.
 */
function listOfLines(source: string): Node | undefined {
  const shift = (node: Node): Node => ({
    ...node,
    offset: Math.max(0, node.offset - 1),
    children: node.children?.map(shift),
  });
  const root = parseTree(`[${source}]`);
  return root && shift(root);
}

function* stringNodes(node: Node, text: string): Generator<Node> {
  if (node.value === text) yield node;
  for (const child of node.children ?? []) yield* stringNodes(child, text);
}

/** The offset in the source of the nth character of a JSON string, allowing for escapes. */
function offsetInString(source: string, node: Node, units: number): number {
  let offset = node.offset + 1;
  for (let unit = 0; unit < units; unit++) {
    if (source[offset] !== '\\') offset++;
    else offset += source[offset + 1] === 'u' ? 6 : 2;
  }
  return offset;
}

/** Finds messages in a record's source text, as precisely as the format allows. */
export class RecordMap {
  private readonly root: Node | undefined;

  private readonly list: Node | undefined;

  constructor(
    private readonly source: string,
    { messagesKey = '', isOneRun }: Pick<Format, 'messagesKey' | 'isOneRun'>,
  ) {
    this.root = isOneRun ? listOfLines(source) : parseTree(source);
    this.list =
      this.root?.type === 'array'
        ? this.root
        : this.root && findNodeAtLocation(this.root, [messagesKey]);
  }

  spanOf(site: SourceSite, messages: readonly { text: string }[]): Span {
    const { root, list } = this;
    if (!root) return { start: 0, end: 0 };
    const text = messages[site.index]?.text ?? '';
    // A source message with several results becomes several messages, and then indexes no longer
    // match the source's list.
    const message =
      list?.children?.length === messages.length ? list.children[site.index] : undefined;
    if (message) return this.spanInMessage(message, site, text);
    const repeats = messages.slice(0, site.index).filter((each) => each.text === text).length;
    const strings = text === '' ? [] : [...stringNodes(root, text)];
    const string = strings[repeats] ?? strings.at(-1);
    return string ? this.spanInString(string, site) : { start: root.offset, end: root.offset };
  }

  private spanInString(node: Node, { start, end }: Span): Span {
    if (start === end) return spanOfNode(node);
    return {
      start: offsetInString(this.source, node, start),
      end: offsetInString(this.source, node, end),
    };
  }

  private spanInMessage(message: Node, site: SourceSite, text: string): Span {
    if (site.call !== undefined)
      return spanOfNode(findNodeAtLocation(message, ['tool_calls', site.call]) ?? message);
    const [string] = stringNodes(message, text);
    if (string) return this.spanInString(string, site);
    return spanOfNode(findNodeAtLocation(message, ['content']) ?? message);
  }
}
