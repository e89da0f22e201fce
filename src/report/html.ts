import { printable } from '../transcript/text';
import type { Bar, Block } from './blocks';

const STYLE = `:root { color-scheme: light dark; font: 15px/1.55 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem } h2 { margin-top: 2.2rem; font-size: 1.2rem } h3 { margin: 1.6rem 0 0; font-size: 1.05rem }
h4 { margin: 1rem 0 0; font-size: .9rem }
p, blockquote { margin: .5rem 0 } blockquote { padding: .2rem .9rem; border-left: 3px solid #8886; background: #8881 }
thead th { white-space: nowrap } table { width: 100%; border-collapse: collapse } th, td { padding: .2rem .8rem .2rem 0; text-align: left; vertical-align: top; overflow-wrap: normal }
tbody tr { border-top: 1px solid #8884 } .bars tr { border: none } .bars th { font-weight: normal }
.bar { width: 30% } .bar div { height: .8rem; margin-top: .35rem; border-radius: 2px; background: #3b82c4 }`;

function escaped(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(tag: string, text: string): string {
  return `<${tag}>${escaped(text)}</${tag}>`;
}

function barRow({ label, share, figure }: Bar): string {
  return `<tr>${element('th', label)}<td class="bar"><div style="width: ${(100 * share).toFixed(1)}%"></div></td>${element('td', figure)}</tr>`;
}

function render(block: Block): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => element(tag, cell)).join('')}</tr>`;
  switch (block.kind) {
    case 'heading':
      return element(`h${block.level}`, block.text);
    case 'paragraph':
      return element('p', block.text);
    case 'quote':
      return element('blockquote', block.text);
    case 'table':
      return `<table><thead>${row('th', block.head)}</thead><tbody>${block.rows.map((cells) => row('td', cells)).join('\n')}</tbody></table>`;
    case 'bars':
      return `<table class="bars">${block.bars.map(barRow).join('\n')}</table>`;
  }
}

/** Renders a self-contained page, with no scripts and no external resources. */
export function toHtml(blocks: readonly Block[]): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Untold report</title>
<style>${STYLE}</style>
<main>
${blocks.map(render).join('\n')}
</main>
</html>
`;
}
