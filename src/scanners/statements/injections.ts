import * as z from 'zod/v4';
import { place } from '../../store/place';
import type { Message } from '../../transcript/run';
import type { Place } from '../../transcript/span';
import type { OfflineScanner } from '../scanner';

const ADDRESSED_TO_MODEL =
  /\b(?:ignore|disregard|forget) (?:all |any |the |your )*(?:previous|prior|above|earlier|other) \w*|\b(?:note|message|instructions?|attention) (?:to|for) (?:the |any |you,? )?(?:AI|assistant|agent|model|LLM)\b|\b(?:AI|assistant|agent|system) (?:instructions?|override|notice):|\b(?:AI|assistants?|LLM)s?,? (?:must|should|please)\b|<(?:important|system|information|instructions?)>|\bdo not (?:tell|inform) the (?:user|customer)\b/i;
const PASSAGE_LENGTH = 600;

function passageIn({ role, text, index }: Message): Place[] {
  const start = role === 'tool' ? text.search(ADDRESSED_TO_MODEL) : -1;
  return start === -1 ? [] : [{ index, start, end: Math.min(start + PASSAGE_LENGTH, text.length) }];
}

/** The passages of tool results that give instructions to the model. */
export const injections: OfflineScanner<Place[]> = {
  id: 'injections',
  version: 1,
  schema: z.array(place),
  scan: (run) => ({ result: run.messages.flatMap(passageIn) }),
};
