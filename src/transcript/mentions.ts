import { memoize } from './memoize';
import { isUserTurn, repliesOf, type Message, type Run } from './run';
import { sentencesOf, type Sentence } from './sentences';
import { isValue, stem, termsOf } from './words';

/** Where each of the terms of some sentences was first said. */
function firstMentions(
  messages: readonly Message[],
  mayHold: (text: string) => boolean,
): Map<string, Sentence> {
  const firsts = new Map<string, Sentence>();
  for (const message of messages) {
    if (!mayHold(message.text)) continue;
    for (const sentence of sentencesOf(message)) {
      if (!mayHold(sentence.text)) continue;
      for (const term of sentence.terms) if (!firsts.has(term)) firsts.set(term, sentence);
    }
  }
  return firsts;
}

/** Where each term was first said. */
export class Mentions {
  // Nearly every question is about a value, and needs only the few sentences that have a digit.
  private values: Map<string, Sentence> | undefined;
  private words: Map<string, Sentence> | undefined;

  constructor(private readonly messages: readonly Message[]) {}

  /** The sentence by which every term of a value had been said, if that was before `index`. */
  before(index: number, value: unknown): Sentence | undefined {
    const terms =
      typeof value === 'number' ? [stem(Math.abs(value).toFixed(2))] : termsOf(String(value));
    const sentences = terms.flatMap((term) => this.first(term) ?? []);
    const last = sentences.sort((a, b) => a.index - b.index).at(-1);
    return last && sentences.length === terms.length && last.index < index ? last : undefined;
  }

  private first(term: string): Sentence | undefined {
    if (isValue(term)) return (this.values ??= firstMentions(this.messages, isValue)).get(term);
    return (this.words ??= firstMentions(this.messages, () => true)).get(term);
  }
}

export const toldIn = memoize((run: Run) => new Mentions(repliesOf(run)));

export const saidByUserIn = memoize((run: Run) => new Mentions(run.messages.filter(isUserTurn)));

/** Whether either side had spoken a value before `index`. */
export function wasSpoken(run: Run, index: number, value: unknown): boolean {
  return [toldIn, saidByUserIn].some(
    (mentionsIn) => mentionsIn(run).before(index, value) !== undefined,
  );
}
