import { matchesOf } from '../../transcript/text';
import type { Candidate } from './candidate';

// Only Latin letters are matched, because some scripts put no space between an address and the next
// word.
const LETTER = String.raw`\p{Script=Latin}`;
const EMAIL = new RegExp(
  String.raw`(?<![${LETTER}\d])[${LETTER}\d][${LETTER}\d._%+'-]{0,63}(?:@|%40)(?:[${LETTER}\d-]{1,63}\.){1,8}${LETTER}{2,24}`,
  'gu',
);
/**
 * Git remotes (`git@host.com`) and image names (`logo@2x.png`) look like addresses, but are not.
 */
const LOOKALIKE = /^git@|@\dx\.\w+$/;

export function findEmails(text: string): Candidate[] {
  if (!/@|%40/.test(text)) return [];
  return matchesOf(text, EMAIL)
    .filter(([address]) => !LOOKALIKE.test(address))
    .map(({ 0: address, index: start }) => ({
      start,
      end: start + address.length,
      kind: 'EMAIL',
      value: address.toLowerCase().replace('%40', '@'),
      evidence: 'clear',
    }));
}
