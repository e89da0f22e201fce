import type { ToolRecord } from '../../transcript/records';
import type { Run } from '../../transcript/run';
import type { Sentence } from '../../transcript/sentences';
import type { ClaimReader, Contradiction } from './belief';
import { Scope } from './scope';

/** What runs on for longer is pasted data, and each claim read in it would cost a pass over it. */
const LONGEST_SENTENCE = 4_000;

/** What these readers find in a sentence that the records contradict. */
export function readClaims(
  readers: readonly ClaimReader[],
  run: Run,
  sentence: Sentence,
  records: readonly ToolRecord[],
): Contradiction[] {
  if (sentence.text.length > LONGEST_SENTENCE) return [];
  const scope = new Scope(run, sentence, records);
  const found: Contradiction[] = [];
  for (const read of readers) {
    for (const contradiction of read(sentence, scope)) found.push(contradiction);
  }
  return found;
}
