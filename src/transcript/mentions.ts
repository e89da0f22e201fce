import { memoize } from './memoize';
import { isUserTurn, repliesOf, type Message, type Run } from './run';
import { sentencesOf, type Sentence } from './sentences';
import { isValue, stem, termsOf } from './words';

/** Maps each term to the first sentence that has it, among the sentences that pass `mayHold`. */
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
  // Values are indexed apart from words, because most lookups are for a value, and few sentences
  // have a digit.
  private values: Map<string, Sentence> | undefined;
  private words: Map<string, Sentence> | undefined;

  constructor(private readonly messages: readonly Message[]) {}

  /**
   * If every term of a value was said before message `index`, returns the sentence in which the
   * last of them first appeared.
   */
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

/** Whether the agent or the user had said a value before message `index`. */
export function wasSpoken(run: Run, index: number, value: unknown): boolean {
  return [toldIn, saidByUserIn].some(
    (mentionsIn) => mentionsIn(run).before(index, value) !== undefined,
  );
}
