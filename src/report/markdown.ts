import { excerpt } from '../transcript/text';
import type { Block } from './blocks';

const BAR_WIDTH = 16;

/**
 * Puts text on one line and escapes its Markdown. Escaping `:`, `@` and `www.` stops bare addresses
 * becoming links.
 */
function plain(text: string): string {
  return excerpt(text, Infinity).replace(
    /[\\`*_[\]<>|~&$@!#]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi,
    '\\$&',
  );
}

function table(head: readonly string[], rows: readonly string[][]): string {
  const line = (cells: readonly string[]): string => `| ${cells.map(plain).join(' | ')} |`;
  return [line(head), `|${' --- |'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

function render(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${plain(block.text)}`;
    case 'paragraph':
      return plain(block.text);
    case 'quote':
      return `> ${plain(block.text)}`;
    case 'table':
      return table(block.head, block.rows);
    case 'bars':
      return table(
        ['', '', ''],
        block.bars.map(({ label, share, figure }) => [
          label,
          '█'.repeat(Math.ceil(share * BAR_WIDTH)),
          figure,
        ]),
      );
  }
}

export function toMarkdown(blocks: readonly Block[]): string {
  return `${blocks.map(render).join('\n\n')}\n`;
}
