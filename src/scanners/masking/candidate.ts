import type { Span } from '../../transcript/span';

/** `PRIVATE` covers the fields and patterns that the user lists under `mask` in the config. */
export const KINDS = ['EMAIL', 'PHONE', 'CARD', 'BIRTH_DATE', 'SECRET', 'PRIVATE'] as const;
export type Kind = (typeof KINDS)[number];

/** A placeholder without its brackets. */
export const PLACEHOLDER_NAME = new RegExp(String.raw`(?:${KINDS.join('|')})_\d+`, 'g');

/** A passage that may be personal data. `evidence` says how sure that is. */
export interface Candidate extends Span {
  kind: Kind;
  /** The value in a normal form, which is the same however it was written. */
  value: string;
  /** Less exact values that may mean this one, such as a phone number without its country code. */
  shortForms?: string[];
  /**
   * `clear` means that a label or an unmistakable form shows it to be personal. `shape` means that
   * it looks personal, but could be an id. With `none`, it is masked only if the same value is
   * shown to be personal elsewhere.
   */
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
