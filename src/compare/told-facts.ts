import type { AnnotatedRun } from '../scanners/annotations';
import { addTo } from '../transcript/group-by';
import { sentencesOf } from '../transcript/sentences';
import { matchesOf } from '../transcript/text';
import { isValue, shareKnown, termsOf } from '../transcript/words';

/** A message that holds this share of a fact's terms has said it in other words. */
const PARAPHRASE = 0.55;
/** This many values in one message identify a fact, whatever the words around them. */
const IDENTIFYING_VALUES = 3;
/** A term is looked up in no more messages than this, which keeps long runs linear. */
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
   * A fact counts as told when one message has its sums of money or its several values, in any
   * words or layout. Any other fact needs most of its words too. A refusal also needs a negation.
   */
  has({ quote, isRefusal }: Fact): boolean {
    const terms = [...new Set(termsOf(quote))];
    if (terms.length === 0) return this.statementsByTerm.size > 0;
    const values = terms.filter(isValue);
    const sums = matchesOf(quote, SUM_OF_MONEY).flatMap(([sum]) => termsOf(sum));
    // The record that a sum belongs to is often named in an earlier message.
    const isNewRecord = (value: string): boolean =>
      IDENTIFIER.test(value) && !this.statementsByTerm.has(value);
    if (values.some(isNewRecord)) return false;

    const needed = sums.length > 0 ? sums : values;
    const needsWords = sums.length === 0 && values.length < IDENTIFYING_VALUES;
    const tellsIt = (statement: Statement): boolean =>
      (statement.hasNegation || !isRefusal) &&
      needed.every((value) => statement.terms.has(value)) &&
      (!needsWords || shareKnown(terms, statement.terms) >= PARAPHRASE);
    // Such a message has the rarest value, or else one of the rarer half of the terms.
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
