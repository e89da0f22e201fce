export interface Bar {
  label: string;
  /** Between 0 and 1. */
  share: number;
  figure: string;
}

/** A report's content, in plain text that each renderer must escape. */
export type Block =
  | { kind: 'heading'; level: 1 | 2 | 3 | 4; text: string }
  | { kind: 'paragraph' | 'quote'; text: string }
  | { kind: 'table'; head: string[]; rows: string[][] }
  | { kind: 'bars'; bars: Bar[] };

export function heading(level: 1 | 2 | 3 | 4, text: string): Block {
  return { kind: 'heading', level, text };
}

export function paragraph(text: string): Block {
  return { kind: 'paragraph', text };
}

export function quote(text: string): Block {
  return { kind: 'quote', text };
}

/** Applies `change` to each text of a block that may come from a log. */
export function withTexts(block: Block, change: (text: string) => string): Block {
  switch (block.kind) {
    case 'table':
      return { ...block, rows: block.rows.map((row) => row.map(change)) };
    case 'bars':
      return { ...block, bars: block.bars.map((bar) => ({ ...bar, label: change(bar.label) })) };
    default:
      return { ...block, text: change(block.text) };
  }
}
