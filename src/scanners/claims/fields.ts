import { formatPath } from '../../transcript/json';
import type { JsonLeaf } from '../../transcript/leaves';
import { memoizeByWord } from '../../transcript/memoize';
import type { ToolRecord } from '../../transcript/records';
import type { Sentence } from '../../transcript/sentences';
import { excerpt, identifierWords } from '../../transcript/text';
import { areRelated, termsOf, wordSet } from '../../transcript/words';

const FILLER = wordSet('is has total num count enabled active type on at');

/** The terms by which a person would name a field. */
export const termsOfKey = memoizeByWord((key): readonly string[] => {
  const words = identifierWords(key).filter((word) => !FILLER.has(word));
  return termsOf(words.join(' '));
});

const spokenText = memoizeByWord((text) => identifierWords(text).join(' '));

/** A stored value as a person would say it: `one_way` is "one way". */
export function spoken(value: JsonLeaf['value']): string {
  return spokenText(String(value));
}

export function mentions(sentence: Sentence, terms: readonly string[]): boolean {
  const isMentioned = (term: string): boolean =>
    sentence.terms.some((said) => areRelated(said, term));
  return terms.length > 0 && terms.every(isMentioned);
}

export function leafNamed(record: ToolRecord, name: RegExp): JsonLeaf | undefined {
  for (const [key, value] of Object.entries(record.value)) {
    if ((typeof value !== 'object' || value === null) && name.test(key))
      return { path: [key], value };
  }
  return undefined;
}

export function describeLeaf({ path, value }: JsonLeaf): string {
  return excerpt(`${formatPath(path)}: ${String(value)}`);
}
