import { memoizeByWord } from '../../transcript/memoize';
import type { Sentence } from '../../transcript/sentences';
import { isValue, stem, termsAmong, tokensOf } from '../../transcript/words';
import { cuesIn, type Cue } from './cues';

/** All that the probe takes from the text of one sentence of a reply. */
export interface Wording {
  sentence: Sentence;
  /** The stem of each word. An amount becomes `$`, and any other value becomes `#`. */
  shapes: string[];
  terms: string[];
  termPairs: string[];
  cues: Cue[];
}

const shapeOf = memoizeByWord((token) => {
  if (!isValue(token)) return stem(token);
  return /^[$€£]/.test(token) ? '$' : '#';
});

function pairsOf(terms: readonly string[]): string[] {
  return terms.slice(1).map((term, position) => `${terms[position] ?? ''} ${term}`);
}

export function wordingOf(sentence: Sentence): Wording {
  const tokens = tokensOf(sentence.text);
  const terms = termsAmong(tokens);
  return {
    sentence,
    shapes: tokens.map(shapeOf),
    terms,
    termPairs: pairsOf(terms),
    cues: cuesIn(sentence.text),
  };
}
