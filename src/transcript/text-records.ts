import type { Span } from './span';
import { identifierWords, matchesOf } from './text';

/** A field of a record that is written as text. Its span covers the value, and any key beside it. */
export interface TextField extends Span {
  key: string;
  value: string;
}

interface Piece extends Span {
  text: string;
}

const LINE = /[^\n]*\n?/g;
const CELL = /(?:\\\||[^|]){1,10000}/g;
const TABLE_RULE = /^(?=[^|]*\|)(?=[^-]*-)[\s|:-]+$/;
const VERTICAL_HEADING = /^(?:field|key|property|attribute|name|detail|item)? (?:value|details?)?$/;
const LIST_MARKER = /^(?:[-*•+]|\d{1,3}[.)])\s+/;
const KEY = String.raw`\p{L}[\p{L}\p{N}_./#()-]{0,40}(?: [\p{L}\p{N}_./#()-]{1,40}){0,3}`;
const PAIR = new RegExp(String.raw`^\**(${KEY})\**(?::\**\s|：|\s?=)\s*(?=\S)`, 'u');
/** What stands between two pairs on one line. */
const SEPARATOR = /(?:\s\||[;,])\s(?=\p{L}[\p{L}_ ]{0,30}(?::\s|=))|\s(?=\w{1,40}=)/gu;

function pieceOf(text: string, offset: number): Piece {
  const trimmed = text.trim();
  const start = offset + text.length - text.trimStart().length;
  return { text: trimmed, start, end: start + trimmed.length };
}

/** Converts a key to snake case, so that `Booking ID` is recognised as an id. */
function keyFrom(text: string): string {
  return identifierWords(text).join('_');
}

function cellsOf(row: Piece): Piece[] {
  return matchesOf(row.text, CELL).map((cell) => pieceOf(cell[0], row.start + cell.index));
}

function fieldOf(key: string, { text, start, end }: Piece): TextField {
  return { key, value: text.replace(/^(\*\*|`)(.+)\1$/, '$2'), start, end };
}

function recordsOfTable(heading: Piece, rows: readonly Piece[]): TextField[][] {
  const keys = cellsOf(heading).map(({ text }) => keyFrom(text));
  if (!VERTICAL_HEADING.test(keys.join(' '))) {
    return rows.map((row) =>
      cellsOf(row).map((cell, column) => fieldOf(keys[column] ?? `column_${column + 1}`, cell)),
    );
  }
  const fields = rows.flatMap((row) => {
    const [name, value] = cellsOf(row);
    return name && value ? { ...fieldOf(keyFrom(name.text), value), start: name.start } : [];
  });
  return [fields];
}

function pairsOf(line: Piece): TextField[] {
  const fields: TextField[] = [];
  let from = LIST_MARKER.exec(line.text)?.[0].length ?? 0;
  const takeUpTo = (end: number): void => {
    const piece = pieceOf(line.text.slice(from, end), line.start + from);
    const [opening, key] = PAIR.exec(piece.text) ?? [];
    if (opening !== undefined && key !== undefined)
      fields.push(fieldOf(keyFrom(key), { ...piece, text: piece.text.slice(opening.length) }));
  };
  for (const separator of matchesOf(line.text, SEPARATOR)) {
    takeUpTo(separator.index);
    from = separator.index + separator[0].length;
  }
  takeUpTo(line.text.length);
  return fields;
}

/** A blank line or a repeated key starts a new record. */
function recordsOfLines(lines: readonly Piece[]): TextField[][] {
  let record = new Map<string, TextField>();
  const records = [record];
  for (const line of lines) {
    if (line.text === '') records.push((record = new Map<string, TextField>()));
    for (const field of pairsOf(line)) {
      if (record.has(field.key)) records.push((record = new Map<string, TextField>()));
      record.set(field.key, field);
    }
  }
  // A single pair is more likely a sentence with a colon than a record.
  return records.filter(({ size }) => size > 1).map((fields) => [...fields.values()]);
}

/** The records that a text holds as `key: value` lines, and then those in its Markdown tables. */
export function textRecordsIn(text: string): TextField[][] {
  if (!/[:：=|]/.test(text)) return [];
  const lines = [...text.matchAll(LINE)].map((line) => pieceOf(line[0], line.index));
  const tables: { heading: Piece; rows: Piece[] }[] = [];
  const others: Piece[] = [];
  let rows: Piece[] | undefined;
  for (const line of lines) {
    if (!line.text.includes('|')) rows = undefined;
    const heading = !rows && TABLE_RULE.test(line.text) ? others.pop() : undefined;
    if (heading) tables.push({ heading, rows: (rows = []) });
    else (rows ?? others).push(line);
  }
  const tabled = tables.flatMap((table) => recordsOfTable(table.heading, table.rows));
  return [...recordsOfLines(others), ...tabled];
}
