import type { AnnotatedRun } from '../scanners/annotations';
import { addTo } from '../transcript/group-by';
import { sentencesOf } from '../transcript/sentences';
import { matchesOf } from '../transcript/text';
import { isValue, shareKnown, termsOf } from '../transcript/words';

/** A message that has this share of a fact's terms counts as a paraphrase of it. */
const PARAPHRASE = 0.55;
/**
 * A message that has this many of a fact's values, and lacks none, has told it, whatever its
 * wording.
 */
const IDENTIFYING_VALUES = 3;
/**
 * At most this many messages are searched for each term, which keeps the time linear in a run's
 * length.
 */
const MOST_MESSAGES_A_TERM = 300;
const SUM_OF_MONEY = /[$€£] ?\d[\d,.]{0,20}|(?<![\d,.])\d[\d,]{0,20}\.\d\d(?![\d.]\d)/g;
const IDENTIFIER = /\p{L}|^\d{5}/u;

export interface Fact {
  quote: string;
  isRefusal: boolean;
}

interface Statement {
  hasNegation: boolean;
  terms: ReadonlySet<string>;
}

/** What the user and the agent have said to each other, indexed by term. */
export class ToldFacts {
  private readonly statementsByTerm = new Map<string, Statement[]>();

  /** What either side sent before `index`. */
  static before({ run, annotations }: AnnotatedRun, index: number): ToldFacts {
    const told = new ToldFacts();
    const negated = new Set(annotations.negations.map((negation) => negation.index));
    for (const message of run.messages.slice(0, index)) {
      if (!message.delivered) continue;
      const terms = new Set(sentencesOf(message).flatMap((sentence) => sentence.terms));
      told.addStatement({ terms, hasNegation: negated.has(message.index) });
    }
    return told;
  }

  add({ quote, isRefusal }: Fact): void {
    this.addStatement({ terms: new Set(termsOf(quote)), hasNegation: isRefusal });
  }

  /**
   * Whether one message has told this fact. If the fact has sums of money, those are enough.
   * Otherwise the message needs all of the fact's values and, if they are few, most of its words. A
   * refusal also needs a negation in the message.
   */
  has({ quote, isRefusal }: Fact): boolean {
    const terms = [...new Set(termsOf(quote))];
    if (terms.length === 0) return this.statementsByTerm.size > 0;
    const values = terms.filter(isValue);
    const sums = matchesOf(quote, SUM_OF_MONEY).flatMap(([sum]) => termsOf(sum));
    // The fact's ids must have been said, but in any message, since a record is often named before
    // its sum is.
    const isNewRecord = (value: string): boolean =>
      IDENTIFIER.test(value) && !this.statementsByTerm.has(value);
    if (values.some(isNewRecord)) return false;

    const needed = sums.length > 0 ? sums : values;
    const needsWords = sums.length === 0 && values.length < IDENTIFYING_VALUES;
    const tellsIt = (statement: Statement): boolean =>
      (statement.hasNegation || !isRefusal) &&
      needed.every((value) => statement.terms.has(value)) &&
      (!needsWords || shareKnown(terms, statement.terms) >= PARAPHRASE);
    // A matching message must have the rarest needed value, or else one of the rarer half of the
    // terms, so only those messages are tested.
    const candidates =
      needed.length > 0 ? this.rarest(needed, 1) : this.rarest(terms, Math.ceil(terms.length / 2));
    return candidates.some((each) => each.slice(0, MOST_MESSAGES_A_TERM).some(tellsIt));
  }

  private addStatement(statement: Statement): void {
    for (const term of statement.terms) addTo(this.statementsByTerm, term, statement);
  }

  /** The statements that hold each of the `count` rarest terms. */
  private rarest(terms: readonly string[], count: number): Statement[][] {
    return terms
      .map((term) => this.statementsByTerm.get(term) ?? [])
      .sort((a, b) => a.length - b.length)
      .slice(0, count);
  }
}
