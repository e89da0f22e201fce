import type { Sentence } from '../../transcript/sentences';
import type { Span } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';

const LOOK_BACK = 120;
const CLAUSE_BREAK = /[,;:—–(]|\b(?:but|since|because|though|although|however)\b/i;
const SUPPOSING =
  /\b(?:if|whether|unless|wish|suppose|assuming|in case|once|until|when|(?:not|make|be) (?:\w+ )?sure|ensure|so that|not that|(?:don|didn)['’]t (?:think|know|believe|remember))\b/i;
const ASKING = /\b(?:do|does|did|can|could|will|would|should|shall|may|might|must|have|had)\s$/i;
const WISHING =
  /\b(?:want|wanted|like|love|need|needs|prefer|hope|hoping|looking|please|let['’]s|instead|rather|will|would|should|can|could)\b|['’](?:ll|d)\b/i;
const DENYING =
  /\b(?:no|not|never|without|none|nothing|neither|nor|cannot|unable|false)\b|n['’]t\b/i;
const OBJECTING =
  /\b(?:however|actually|unfortunately|although|instead|rather|already|still|only|but)\b/i;

/** A pattern that finds all its matches, in any case. */
export function everywhere(source: string): RegExp {
  return new RegExp(source, 'gi');
}

/** The text from the start of the clause up to `position`. */
export function clauseBefore(text: string, position: number): string {
  const before = text.slice(Math.max(0, position - LOOK_BACK), position);
  return before.split(CLAUSE_BREAK).at(-1) ?? '';
}

/** The matches of global patterns that are put forward as true, not supposed or asked. */
export function assertions({ text }: Sentence, ...patterns: RegExp[]): RegExpExecArray[] {
  const asserted: RegExpExecArray[] = [];
  for (const pattern of patterns) {
    for (const match of matchesOf(text, pattern)) {
      const before = clauseBefore(text, match.index);
      if (!SUPPOSING.test(before) && !ASKING.test(before)) asserted.push(match);
    }
  }
  return asserted;
}

export function isWish(sentence: Sentence, match: RegExpExecArray): boolean {
  return WISHING.test(clauseBefore(sentence.text, match.index));
}

export function denies(text: string): boolean {
  return DENYING.test(text);
}

/** Whether the text has the tone of putting someone right. */
export function objects(text: string): boolean {
  return denies(text) || OBJECTING.test(text);
}

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].trimEnd().length };
}

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(
  ' ',
);

/** A pattern for a small whole number, in digits or in words. */
export const SMALL_NUMBER = `(?:\\d{1,3}|${NUMBER_WORDS.join('|')})`;

export function numberFrom(text: string): number {
  const position = NUMBER_WORDS.indexOf(text.toLowerCase());
  return position === -1 ? Number(text.replace(/[$€£,]/g, '')) : position;
}
