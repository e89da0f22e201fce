import { memoize } from '../../transcript/memoize';
import { bodyOf, isReply, isUserTurn, type Message, type Run } from '../../transcript/run';
import { plainly, STOP_WORDS, wordSet } from '../../transcript/words';

const SAMPLE_LENGTH = 600;
/** These English stop words are also common in other languages, so they are not counted. */
const SHARED = wordSet(
  'a also am an as be by do for had has have her i in is me my no of on or so to us was we will',
);
/**
 * Text with a smaller share of English stop words is foreign. In English they are about a quarter
 * of all words.
 */
const LEAST_SHARE = 0.04;
/** A text with fewer words than this may have no stop words by chance. */
const FEWEST_WORDS = 15;
const CODE = /```[^]*?(?:```|$)/g;
const OTHER_SCRIPT = /(?:[^\0-\u024f](?<=\p{L})(?<!\p{Script=Latin}))+/gu;
/** How many Latin letters it takes to outweigh a word in another script. */
const LETTERS_PER_WORD = 10;

/** Matches words that stand alone, and not in a path, an address or an identifier. */
function plainWords(word: string): RegExp {
  return new RegExp(String.raw`(?<![^\s¿¡])(?:${word})(?=[.,!?]?(?!\S))`, 'gu');
}

const ANY_WORD = plainWords(String.raw`[\p{L}']+`);
const ENGLISH_WORD = plainWords([...STOP_WORDS].filter((word) => !SHARED.has(word)).join('|'));

function sampleOf(messages: readonly Message[]): string {
  let sample = '';
  for (const message of messages) {
    if (sample.length >= SAMPLE_LENGTH) break;
    sample += `${bodyOf(message).slice(0, SAMPLE_LENGTH).replace(CODE, ' ')} `;
  }
  return plainly(sample);
}

function isForeign(text: string): boolean {
  const otherWords = text.match(OTHER_SCRIPT)?.length ?? 0;
  if (otherWords > 0 && otherWords * LETTERS_PER_WORD > text.replace(/[^a-z]/g, '').length)
    return true;
  const english = text.match(ENGLISH_WORD)?.length ?? 0;
  // A word and its space take two characters at least, so most English needs no count of its words.
  if (english >= (LEAST_SHARE * text.length) / 2) return false;
  const words = text.match(ANY_WORD)?.length ?? 0;
  return words >= FEWEST_WORDS && english < LEAST_SHARE * words;
}

/**
 * A run counts as English unless its words show otherwise, so a very short run counts as English.
 */
export const isEnglish = memoize(({ messages }: Run): boolean => {
  const asked = sampleOf(messages.filter(isUserTurn));
  // Terse English also has few stop words, so the user's messages are judged alone only if they are
  // long enough.
  const isLong = asked.length > SAMPLE_LENGTH / 4;
  return !(isLong && isForeign(asked)) && !isForeign(asked + sampleOf(messages.filter(isReply)));
});
