import { memoize } from './memoize';
import { bodyOf, type Message } from './run';
import type { Place } from './span';
import { matchesOf } from './text';
import { termsOf } from './words';

export class Sentence implements Place {
  readonly end: number;
  private knownTerms: string[] | undefined;

  constructor(
    readonly index: number,
    readonly start: number,
    readonly text: string,
    /** Set on every sentence of a list item or a table row. */
    readonly isListed: boolean,
  ) {
    this.end = start + text.length;
  }

  /**
   * The terms are computed on first use, since most sentences are only matched against patterns.
   */
  get terms(): string[] {
    return (this.knownTerms ??= termsOf(this.text));
  }
}

const LINE = /[^\r\n]+/g;
const LIST_MARKER = /^\s*(?:[-*•+]\s|\d{1,3}[.)]\s|\|)/;
const LINE_OPENING = /^(?:[\s>|]|#{1,6}\s|[-*•+]\s|\d{1,3}[.)]\s)*/;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;
const SENTENCE_END =
  /[.!?](?<!\b(?:e\.g|i\.e|vs|Mrs?|Ms|Dr|St|No|[A-Z]).)["”’)*]{0,3}(?=\s+[^\p{Ll}\s])|[。！？]/gu;

function sentencesOfLine(line: string, offset: number, index: number): Sentence[] {
  const sentences: Sentence[] = [];
  const isListed = LIST_MARKER.test(line);
  const ends = matchesOf(line, SENTENCE_END).map((stop) => stop.index + stop[0].length);
  ends.push(line.length);
  let from = LINE_OPENING.exec(line)?.[0].length ?? 0;
  for (const end of ends) {
    if (end <= from) continue;
    const unindented = line.slice(from, end).trimStart();
    const start = offset + end - unindented.length;
    if (LETTER_OR_DIGIT.test(unindented))
      sentences.push(new Sentence(index, start, unindented.trimEnd(), isListed));
    from = end;
  }
  return sentences;
}

/** A message's sentences, list items and table rows, without their Markdown line markers. */
export const sentencesOf = memoize((message: Message): Sentence[] => {
  const sentences: Sentence[] = [];
  for (const line of matchesOf(bodyOf(message), LINE)) {
    const offset = message.bodyStart + line.index;
    for (const sentence of sentencesOfLine(line[0], offset, message.index))
      sentences.push(sentence);
  }
  return sentences;
});
