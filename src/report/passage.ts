import { groupBy } from '../transcript/group-by';
import { excerpt, matchesOf } from '../transcript/text';

/** A word, a number or an id. Scripts that have no spaces are taken a character at a time. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]{1,200}/gu;

interface Word {
  text: string;
  start: number;
  end: number;
}

function wordsOf(text: string): Word[] {
  return matchesOf(text, WORD).map(({ 0: word, index }) => ({
    text: word.toLowerCase(),
    start: index,
    end: index + word.length,
  }));
}

/** The stretch of at most `length` characters that holds the most of these words. A rare word counts for more. */
function densestStretch(words: readonly Word[], length: number): { start: number; end: number } {
  const uses = groupBy(words, ({ text }) => text);
  const held = new Map<string, number>();
  let score = 0;
  const count = ({ text }: Word, step: 1 | -1): void => {
    const before = held.get(text) ?? 0;
    held.set(text, before + step);
    if (before === 0 || before + step === 0) score += step / (uses.get(text)?.length ?? 1);
  };

  let best = { start: 0, end: 0, score: 0 };
  let from = 0;
  for (const last of words) {
    count(last, 1);
    let first = words[from];
    while (first && last.end - first.start > length) {
      count(first, -1);
      first = words[++from];
    }
    if (first && score > best.score + 1e-9) best = { start: first.start, end: last.end, score };
  }
  return best;
}

/**
 * The text on one line or, if that is too long, the part that shares the most words with `claim`.
 */
export function passageOf(text: string, claim: string, limit: number): string {
  const line = excerpt(text.replaceAll('**', ''), Infinity);
  if (line.length <= limit) return line;
  const claimed = new Set(wordsOf(claim).map((word) => word.text));
  const words = wordsOf(line);
  // A fifth of the passage is kept for the words on either side.
  const { start, end } = densestStretch(
    words.filter((word) => claimed.has(word.text)),
    0.8 * limit,
  );
  const centred = Math.min((start + end - limit) / 2, line.length - limit + 1);
  if (centred <= 0) return excerpt(line, limit);
  const opening = words.find((word) => word.start >= centred)?.start ?? start;
  return excerpt(`…${line.slice(opening)}`, limit);
}
