import type { Span } from '../../transcript/span';

/** `PRIVATE` is whatever the config names. */
export const KINDS = ['EMAIL', 'PHONE', 'CARD', 'BIRTH_DATE', 'SECRET', 'PRIVATE'] as const;
export type Kind = (typeof KINDS)[number];

/** A placeholder without its brackets. */
export const PLACEHOLDER_NAME = new RegExp(String.raw`(?:${KINDS.join('|')})_\d+`, 'g');

/** A passage that is personal data, or that is so if the run shows its value to be. */
export interface Candidate extends Span {
  kind: Kind;
  /** The same text for every spelling of the value. */
  value: string;
  /** Less exact values that may mean this one, such as a phone number without its country code. */
  shortForms?: string[];
  /** What shows it to be personal: a name or unmistakable form, a form that ids can have too, or nothing. */
  evidence: 'clear' | 'shape' | 'none';
}

const CONTEXT_LENGTH = 60;

/** The words that lead up to a passage, within its sentence. */
export function wordsBefore(text: string, start: number): string {
  const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  return before.split(/(?<=\p{L}{4}|\d)[.!](?=\s+\p{Lu})|。/u).at(-1) ?? '';
}

/** The span of a match's last group, or of all of it if it has none. The group must end the match. */
export function spanOf(match: RegExpExecArray): Span {
  const end = match.index + match[0].length;
  return { start: end - (match.at(-1) ?? '').length, end };
}
