import { memoizeByWord } from './memoize';

/* eslint-disable no-control-regex -- this file is about control characters */
const ESCAPE_SEQUENCE = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]/g;
const CONTROL_CHARACTER = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
/* eslint-enable no-control-regex */

/** Log text without terminal escapes, control characters or direction overrides. */
export function printable(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(CONTROL_CHARACTER, '');
}

/** Maps a position in `printable(text)` back to its position in `text`. */
export function positionBeforePrintable(text: string, position: number): number {
  const blank = (hidden: string): string => '\0'.repeat(hidden.length);
  const blanked = text.replace(ESCAPE_SEQUENCE, blank).replace(CONTROL_CHARACTER, blank);
  let shown = 0;
  for (let at = 0; at < blanked.length; at++) {
    if (blanked[at] !== '\0' && shown++ === position) return at;
  }
  return text.length;
}

/** One printable line of at most `limit` characters. */
export function excerpt(text: string, limit = 80): string {
  const line = printable(text).replace(/\s+/g, ' ').trim();
  if (line.length <= limit) return line;
  const withoutHalfCharacter = line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '');
  return `${withoutHalfCharacter}…`;
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  // Commas are added by hand, because `Intl` takes longer to start than a small log takes to read.
  const digits = String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
  return `${digits} ${count === 1 ? singular : plural}`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The lower-case words of an identifier in snake, kebab or camel case. */
export const identifierWords = memoizeByWord((identifier): readonly string[] => {
  const spaced = identifier.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  return spaced.match(/[\p{L}\p{N}]{1,10000}/gu) ?? [];
});

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/**
 * Returns every match of a global pattern, which must not match empty text. This is faster than
 * `matchAll`, which copies the pattern on each call.
 */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** Adds a full stop, unless the text already ends a sentence. */
export function asSentence(text: string): string {
  return /[.!?。…]["”]?$/.test(text) ? text : `${text}.`;
}
