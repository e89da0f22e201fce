import * as z from 'zod/v4';
import { place } from '../../store/place';
import { bodyOf, type Message, type Run } from '../../transcript/run';
import { sentencesOf } from '../../transcript/sentences';
import { placeOf, type Place } from '../../transcript/span';
import type { OfflineScanner } from '../scanner';

interface SentenceSearch {
  id: string;
  /** Which messages to read, such as `isReply`. */
  reads: (message: Message) => boolean;
  /** Tried on the whole message first, so it must not be anchored to the start or end of the text. */
  pattern: RegExp;
  /** A further test of each sentence that matches the pattern. */
  accepts?: (sentence: string) => boolean;
}

/** A scanner that gives the places of the sentences which match a pattern, in the run's order. */
export function sentenceScanner(search: SentenceSearch): OfflineScanner<Place[]> {
  const { id, reads, pattern, accepts = () => true } = search;
  const scan = (run: Run): { result: Place[] } => ({
    result: run.messages
      .filter((message) => reads(message) && pattern.test(bodyOf(message)))
      .flatMap(sentencesOf)
      .filter(({ text }) => pattern.test(text) && accepts(text))
      .map(placeOf),
  });
  return { id, version: 1, schema: z.array(place), scan };
}
