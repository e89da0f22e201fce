import type { RE2JS } from 're2js';
import type { Candidate } from './candidate';

// RE2 finds one match in linear time, but finding all matches can be quadratic, so a long text is
// searched in pieces.
const PIECE_LENGTH = 1000;
/** Pieces overlap by this much, so that a match up to this long is never split. */
const OVERLAP = 250;

/** The matches of a pattern from the config. */
export function findMatches(text: string, pattern: RE2JS): Candidate[] {
  const found: Candidate[] = [];
  for (let offset = 0; offset < text.length; offset += PIECE_LENGTH) {
    const matcher = pattern.matcher(text.slice(offset, offset + PIECE_LENGTH + OVERLAP));
    while (matcher.find()) {
      const [start, end] = [offset + matcher.start(), offset + matcher.end()];
      const value = text.slice(start, end);
      if (value.trim() !== '')
        found.push({ start, end, kind: 'PRIVATE', value, evidence: 'clear' });
    }
  }
  return found;
}
